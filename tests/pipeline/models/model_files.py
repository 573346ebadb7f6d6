"""Model files as documents that a test can edit."""

import json

from scmsweep.storage.documents import digest


def saved_model(run, folder, by="certificate", learner=None):
    run.select(by, learner=learner).model.save(folder / "model.json")
    return json.loads((folder / "model.json").read_text())


def edited_file(document, folder):
    """The document in a file, with its checksum written again."""
    document = {key: value for key, value in document.items() if key != "checksum"}
    (folder / "edited.json").write_text(json.dumps(document | {"checksum": digest(document)}))
    return folder / "edited.json"
