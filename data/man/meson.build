install_man('gmonscope-cli.1')
if get_option('gui')
  install_man('gmonscope.1')
endif
