project(
  'gmonscope',
  'c',
  version: '1.0.0',
  license: 'MIT',
  meson_version: '>= 0.64',
  default_options: ['c_std=gnu11', 'warning_level=2', 'buildtype=debugoptimized'],
)

app_id = 'org.gmonscope.Gmonscope'
cc = meson.get_compiler('c')
gnome = import('gnome')
i18n = import('i18n')

add_project_arguments(
  '-D_GNU_SOURCE',
  '-D_FILE_OFFSET_BITS=64',
  '-DG_LOG_DOMAIN="Gmonscope"',
  '-DGETTEXT_PACKAGE="gmonscope"',
  '-DGLIB_VERSION_MIN_REQUIRED=GLIB_VERSION_2_74',
  '-DGLIB_VERSION_MAX_ALLOWED=GLIB_VERSION_2_74',
  # Callbacks have fixed signatures, so unused parameters are normal in GLib code.
  cc.get_supported_arguments('-Wno-unused-parameter', '-Wshadow', '-Wmissing-prototypes', '-Wvla'),
  language: 'c',
)
if get_option('fuzz')
  add_project_arguments('-fsanitize=fuzzer-no-link', language: 'c')
endif

glib_headers = meson.project_source_root() / 'build-aux' / 'precompiled' / 'glib-headers.h'
gtk_headers = meson.project_source_root() / 'build-aux' / 'precompiled' / 'gtk-headers.h'

subdir('src')
subdir('data')
subdir('po')
if get_option('tests')
  subdir('tests')
endif
