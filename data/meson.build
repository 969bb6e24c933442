datadir = get_option('datadir')

subdir('completion')
subdir('man')

# The files that the links in example/ point to, so that the installed ones are real.
corpus = meson.project_source_root() / 'tests' / 'corpus'
install_subdir(
  corpus / 'mpi-before',
  exclude_files: 'expected.json',
  install_dir: datadir / 'gmonscope' / 'example',
  install_mode: 'rw-r--r--',
  strip_directory: true,
)
install_subdir(
  corpus / 'src' / 'heat',
  install_dir: datadir / 'gmonscope' / 'example',
  strip_directory: true,
)

if not get_option('gui')
  subdir_done()
endif

# The pages for users, in the order of the manual that Help opens.
manual_pages = []
foreach page : [
  'guide',
  'recording',
  'profiling',
  'accuracy',
  'ranks',
  'job-files',
  'command-line',
  'formats',
]
  manual_pages += meson.project_source_root() / 'docs' / page + '.md'
endforeach
custom_target(
  input: manual_pages,
  output: 'manual.html',
  command: [find_program('../build-aux/make-manual'), find_program('markdown_py'), '@OUTPUT@', '@INPUT@'],
  install: true,
  install_dir: datadir / 'gmonscope',
)

schema = app_id + '.gschema.xml'
install_data(schema, install_dir: datadir / 'glib-2.0' / 'schemas')
# For running uninstalled, with GSETTINGS_SCHEMA_DIR.
schemas = gnome.compile_schemas(build_by_default: true, depend_files: schema)

i18n.merge_file(
  input: app_id + '.desktop.in',
  output: app_id + '.desktop',
  type: 'desktop',
  po_dir: meson.project_source_root() / 'po',
  install: true,
  install_dir: datadir / 'applications',
)
i18n.merge_file(
  input: app_id + '.metainfo.xml.in',
  output: app_id + '.metainfo.xml',
  po_dir: meson.project_source_root() / 'po',
  install: true,
  install_dir: datadir / 'metainfo',
)
install_data(
  app_id + '.mime.xml',
  rename: app_id + '.xml',
  install_dir: datadir / 'mime' / 'packages',
)

icons = datadir / 'icons' / 'hicolor'
install_data('icons' / app_id + '.svg', install_dir: icons / 'scalable' / 'apps')
install_data('icons' / app_id + '-symbolic.svg', install_dir: icons / 'symbolic' / 'apps')

# A cache is refreshed if its tool is there: a machine without the tool has no such cache.
icon_tool = find_program('gtk4-update-icon-cache', 'gtk-update-icon-cache', required: false)
gnome.post_install(
  glib_compile_schemas: true,
  gtk_update_icon_cache: icon_tool.found(),
  update_desktop_database: find_program('update-desktop-database', required: false).found(),
  update_mime_database: find_program('update-mime-database', required: false).found(),
)
