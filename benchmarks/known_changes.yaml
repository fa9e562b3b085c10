# Changes of meaning that were written down, from a language model's knowledge of English, before any search
# with `contextual` was run on these texts. An earlier trial had shown the first seven of sotu, and the first four
# of the debates.
sotu: >-
  economy address deal intelligence outstanding bonds lot energy race security relief welfare care want post liberal
  character late plants powers check concern major subject duties
debates: >-
  climate chains addressing virtual address environment platform green race camp atmosphere space engage engagement
  architecture transparent deliver pillars fuel powers tools mobile energy outstanding vision
# These were written down in the same way, before any search of the plays. `Witz` and `billig` had been named
# in a report of an earlier trial.
german: >-
  Witz billig Frauenzimmer Weib Dirne blöde gemein toll Fräulein Zug Bahn Gesellschaft Geschäft artig
  ungefähr vielleicht Laune Genie Mut Vorwurf Zufall eben schlecht Presse Partei
french: >-
  ennui gêne étonner amant cœur courage charme flamme feu soin succès fortune génie objet transport
  aimable foi gloire hymen maîtresse triste affaire bureau adresse générosité
