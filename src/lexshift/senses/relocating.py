"""Find the encoder of stored senses again, if it was given as a folder."""

from dataclasses import replace

from lexshift.encoders.choice import is_built_in
from lexshift.encoders.folders import remembered
from lexshift.encoders.manifest import manifests
from lexshift.encoders.tuned import Tuned
from lexshift.migrations.senses import FORMER_ENCODERS
from lexshift.senses.inventory import Inventory


def relocated(inventory: Inventory) -> Inventory:
    """The inventory, with a name for its encoder that holds in any current folder. Nothing is loaded."""
    model, identity = inventory.model, inventory.found_by
    if not identity or is_built_in(model.encoder):
        return inventory
    if folder := remembered(identity):
        return replace(inventory, model=replace(model, encoder=str(folder)))
    ours = {
        Tuned(own, window=model.window).identity: name for name, own in manifests().items()
    } | FORMER_ENCODERS
    if identity in ours:
        model = replace(model, encoder=ours[identity], layer=None, manner="auto")
    return replace(inventory, model=model)
