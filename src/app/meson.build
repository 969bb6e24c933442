gtk_deps = [
  dependency('gtk4', version: '>= 4.8', include_type: 'system'),
  dependency('libadwaita-1', version: '>= 1.2', include_type: 'system'),
  dependency('gtksourceview-5', version: '>= 5.6', include_type: 'system'),
]
# Holding the API at the oldest supported release keeps newer ones free of deprecation warnings.
gtk_args = [
  '-DGDK_VERSION_MIN_REQUIRED=GDK_VERSION_4_8',
  '-DGDK_VERSION_MAX_ALLOWED=GDK_VERSION_4_8',
  '-DADW_VERSION_MIN_REQUIRED=ADW_VERSION_1_2',
  '-DADW_VERSION_MAX_ALLOWED=ADW_VERSION_1_2',
]

# Each folder adds its C files, and the names of its templates and style sheets under ui/.
app_sources = files(
  'choice.c',
  'needs.c',
  'paths.c',
  'selection.c',
  'session.c',
  'settings.c',
  'steps.c',
  'tasks.c',
  'view.c',
  'work.c',
)
ui_files = ['tasks.ui']
subdir('advice')
subdir('flame')
subdir('graph')
subdir('opening')
subdir('ranks')
subdir('record')
subdir('source')
subdir('stacks')
subdir('tables')
subdir('threads')
subdir('timeline')
subdir('tree')
subdir('widgets')
subdir('window')

ui_entries = ''
foreach file : ui_files
  ui_entries += '    <file>@0@</file>\n'.format(file)
endforeach
ui_dir = meson.project_source_root() / 'ui'
resources = gnome.compile_resources(
  'resources',
  configure_file(
    input: ui_dir / 'gmonscope.gresource.xml.in',
    output: 'gmonscope.gresource.xml',
    configuration: {'FILES': ui_entries},
  ),
  source_dir: ui_dir,
  c_name: 'gms',
)

app_lib = static_library(
  'gmonscope-app',
  app_sources,
  resources,
  c_args: gtk_args,
  c_pch: gtk_headers,
  dependencies: [core_dep, gtk_deps],
)
# Whole, since nothing refers to the resources by symbol.
app_dep = declare_dependency(
  link_whole: app_lib,
  compile_args: gtk_args,
  dependencies: [core_dep, gtk_deps],
)

if is_variable('app_main')
  gmonscope = executable('gmonscope', app_main, dependencies: app_dep, install: true)
endif
