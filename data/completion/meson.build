completions = get_option('datadir') / 'bash-completion' / 'completions'
install_data('gmonscope-cli', install_dir: completions)
if get_option('gui')
  # Bash loads the file that is named after the program, and this one serves both.
  install_data('gmonscope-cli', rename: 'gmonscope', install_dir: completions)
endif
if recorder.length() > 0
  install_data('gmonscope-cli', rename: 'gmonscope-record', install_dir: completions)
endif
