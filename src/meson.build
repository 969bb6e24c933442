config = configuration_data()
config.set_quoted('GMS_APP_ID', app_id)
config.set_quoted('GMS_VERSION', meson.project_version())
config.set_quoted('GMS_LOCALEDIR', get_option('prefix') / get_option('localedir'))
config.set_quoted('GMS_PKGDATADIR', get_option('prefix') / get_option('datadir') / 'gmonscope')
configure_file(output: 'config.h', configuration: config)

src_include = include_directories('.')

# Each layer adds its files and libraries. It includes only from the layers before it.
core_sources = []
core_deps = [
  cc.find_library('m', required: false),
  dependency('gio-2.0', version: '>= 2.74', include_type: 'system'),
  dependency('json-glib-1.0', include_type: 'system'),
]
subdir('base')
subdir('formats')
subdir('program')
subdir('model')
subdir('load')
subdir('graph')
subdir('report')

core_lib = static_library('gmonscope-core', core_sources, c_pch: glib_headers, dependencies: core_deps)
core_dep = declare_dependency(
  link_with: core_lib,
  include_directories: src_include,
  dependencies: core_deps,
)

# The recorder must know the processor's registers.
recorder = []
if host_machine.system() == 'linux' and host_machine.cpu_family() in ['x86_64', 'aarch64']
  subdir('record')
endif
subdir('cli')
if get_option('gui')
  subdir('app')
endif
