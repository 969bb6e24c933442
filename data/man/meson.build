install_man('gmonscope-cli.1')
if get_option('gui')
  install_man('gmonscope.1')
endif
if recorder.length() > 0
  install_man('gmonscope-record.1')
endif
