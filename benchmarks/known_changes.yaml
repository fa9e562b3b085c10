# Changes of meaning that were written down, from a language model's knowledge of English, before any search
# with `contextual` was run on these texts. An earlier trial had shown the first seven of sotu, and the first four
# of the debates.
sotu: >-
  economy address deal intelligence outstanding bonds lot energy race security relief welfare care want post liberal
  character late plants powers check concern major subject duties
debates: >-
  climate chains addressing virtual address environment platform green race camp atmosphere space engage engagement
  architecture transparent deliver pillars fuel powers tools mobile energy outstanding vision
