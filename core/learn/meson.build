learn_sources += files('augment.cc', 'calibration.cc', 'effects.cc', 'encode.cc', 'fit.cc',
                       'folds.cc', 'logistic.cc', 'parallel.cc', 'sample_set.cc', 'train.cc')
