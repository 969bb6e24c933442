if get_option('gui')
  schema = app_id + '.gschema.xml'
  if import('fs').exists(schema)
    install_data(schema, install_dir: get_option('datadir') / 'glib-2.0' / 'schemas')
    # For running uninstalled, with GSETTINGS_SCHEMA_DIR.
    schemas = gnome.compile_schemas(build_by_default: true, depend_files: schema)
  endif
endif
