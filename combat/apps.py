from importlib import import_module

from django.apps import AppConfig


class CombatConfig(AppConfig):
    name = "combat"

    def ready(self) -> None:
        # Here, because a worker ends battles too, and may never load the addresses.
        import_module("combat.records.keeping")
