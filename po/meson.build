# The catalogues, then the targets that write the template and merge it into the translations.
catalogues = i18n.gettext(meson.project_name(), preset: 'glib', data_dirs: '.')[0]
