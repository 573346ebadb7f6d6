"""All that knows of formats 1 and 2. Their documents are upgraded as they are read, never on disk.

Format 1 had no halves, no goals and five learners. Format 2 had one version of each search, and its
model files held a learner's classifier in place of a form.
"""
