title: Is PMI a scalar product?
author: the latent-discourse contributors
copyright: "2026"
only_build_toc_files: true
exclude_patterns: [_build, .venv, "**.ipynb_checkpoints"]

# `latent-discourse build` runs the notebooks with papermill, and then renders copies of them.
execute:
  execute_notebooks: "off"

# With an address here, every page gets a link to the repository and every chapter a launch button.
repository:
  url: ""
  branch: main

bibtex_bibfiles: [book/references.bib]

parse:
  myst_enable_extensions: [amsmath, colon_fence, deflist, dollarmath]

html:
  home_page_in_navbar: true

sphinx:
  recursive_update: true
  extra_extensions:
    - sphinx.ext.autodoc
    - sphinx.ext.napoleon
    - sphinx_proof
    - sphinx_exercise
    - sphinx-mathjax-offline
    - helpers.publish.extension
  config:
    language: en
    autodoc_typehints: none
    autodoc_member_order: bysource
    # Names that share a description stay together, as in the docstring.
    napoleon_use_param: false
    napoleon_use_rtype: false
    napoleon_custom_sections: [[Attributes, params_style]]
    # An erratum is linked with the verdicts that its title names, and with these.
    erratum_verdicts:
      erratum-slides-length: ["Slides: word vectors"]
      erratum-variation-formulas: [Figure 1, Figure 2]
      erratum-variation-vacuous: [Proposition 4]
      erratum-pmi-eq47: [Lemma 9]
      erratum-pmi-gamma: [Corollary 6]
      erratum-scale: [Table 2, Table 3, Table 4]
      erratum-lengths-alike: [Figure 9]
      erratum-rank-cut-off: [Figure 11]
      erratum-longest-word: [Proposition 8]
      erratum-proposition-constants: [Proposition 8]
      erratum-independent-tokens: [Proposition 8]
      erratum-no-control: ["Ours: counting noise"]
      erratum-large-steps: ["Conclusion: the model", "Ours: even distances"]
    bibtex_reference_style: author_year
    myst_heading_anchors: 3
    nb_merge_streams: true
    nb_code_prompt_show: Show the code
    nb_code_prompt_hide: Hide the code
    html_static_path: [book/_static]
    html_css_files: [book.css, figures/outputs.css, figures/controls.css, figures/figures.css, figures/boxes.css]
    html_js_files: [[menus.js, {defer: defer}]]
    mathjax3_config:
      options: {menuOptions: {settings: {inTabOrder: false}}}  # or Tab stops at every formula
    html_context:
      default_mode: auto
    html_theme_options:
      navbar_persistent: []  # with the default, the button that opens the sidebar is dead
