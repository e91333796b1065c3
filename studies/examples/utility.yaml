kind: utility
title: Sort help desk messages
minutes: 8
question: Is this message urgent or routine?
items:
  file: ../../generation/help-desk-synthetic.csv
  text: message
  label: priority
hypotheses:
  - A message about something that stops many people from working is more often urgent.
  - A message that names a deadline within hours is more often urgent.
  - A message that asks for a convenience, with no time given, is more often routine.
consent:
  description: This is an example study. You will read made-up messages to a help desk and sort them.
  contacts: Ask whoever gave you the link.
comprehension: []
recruitment:
  open_link: true
