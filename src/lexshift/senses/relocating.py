"""Find the encoder of stored senses again, if it was given as a folder."""

from dataclasses import replace

from lexshift.encoders.choice import is_built_in
from lexshift.encoders.folders import remembered
from lexshift.encoders.manifest import manifests
from lexshift.senses.inventory import Inventory


def relocated(inventory: Inventory) -> Inventory:
    """The inventory, with a name for its encoder that holds in any current folder. Nothing is loaded."""
    model, identity = inventory.model, inventory.found_by
    if not identity or is_built_in(model.encoder):
        return inventory
    if folder := remembered(identity):
        return replace(inventory, model=replace(model, encoder=str(folder)))
    ours = (replace(model, encoder=name, layer=None, manner="auto") for name in manifests())
    return replace(inventory, model=next((own for own in ours if own.inputs() == [identity]), model))
