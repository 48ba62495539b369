format: jb-book
root: book/intro
parts:
  - caption: "I. The model"
    chapters:
      - file: notebooks/01_random_walk
      - file: notebooks/02_partition_function
      - file: notebooks/03_extremes
      - file: notebooks/04_variation
      - file: notebooks/05_pmi_theorem
      - file: notebooks/06_analogies
  - caption: "II. The test"
    chapters:
      - file: notebooks/07_counting
      - file: notebooks/08_training
      - file: notebooks/09_regressions
      - file: notebooks/10_where_it_fails
      - file: notebooks/11_set_m
      - file: notebooks/12_not_psd
  - caption: "III. Where it holds"
    chapters:
      - file: notebooks/13_distance
      - file: notebooks/14_mending
      - file: notebooks/15_your_corpus
  - caption: "IV. Further"
    chapters:
      - file: notebooks/16_better_fits
      - file: notebooks/17_language_models
  - caption: To look up
    chapters:
      - file: book/notation
      - file: book/glossary
      - file: book/bibliography
  - caption: Manual
    chapters:
      - file: book/figures
      - file: book/building
      - file: book/commands
      - file: book/inputs
      - file: book/models
      - file: book/teaching
      - file: book/speed
      - file: book/api
  - caption: The record
    chapters:
      - file: book/verdicts
      - file: book/errata
      - file: notebooks/record/walk_and_partition
      - file: notebooks/record/extremes_and_variation
      - file: notebooks/record/theorem_and_analogies
      - file: notebooks/record/corpora_and_training
      - file: notebooks/record/regressions
      - file: notebooks/record/noise
      - file: notebooks/record/where_it_fails
      - file: notebooks/record/set_m
      - file: notebooks/record/not_psd
      - file: notebooks/record/distance
      - file: notebooks/record/mending
      - file: notebooks/record/better_fits
      - file: notebooks/record/language_models
      - file: book/methods
      - file: book/this_build
