# An engram9 knowledge store: the log is in raw/, and its pages are in wiki/.

# Versions of the log and of the pages' layout. Leave them to engram9.
format: 1
render: 2

# A write on this branch also updates its pages. On any other it commits only
# the log, so that branches never conflict.
publish: "main"

# "write", or "ci" to leave all pages to "engram9 compile".
weave: write

# Secrets are always removed before anything is logged. This also removes
# e-mail addresses and phone numbers.
redact_personal_data: false
