analysis_sources += files('generated_feature.c', 'source_names.c')
