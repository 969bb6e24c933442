# build-aux/update-translations refreshes the template, POTFILES and the translations.
i18n.gettext('gmonscope', preset: 'glib')
