project:
  type: website

format:
  html:
    theme: cosmo
    toc: true
    grid:
      body-width: 1150px
    keep-md: true
  commonmark: default

website:
  twitter-card: true
  open-graph: true
  repo-actions: [issue]
  navbar:
    background: primary
    search: true
  sidebar:
    style: floating

metadata-files: [nbdev.yml, sidebar.yml]
