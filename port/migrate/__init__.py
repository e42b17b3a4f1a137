"""Record a folder of coursework, translate it, and check the translation."""

from typing import TYPE_CHECKING

from port.lazy import exports

if TYPE_CHECKING:
    from port.migrate.capture import Settings
    from port.migrate.migrator import migrate
    from port.migrate.recorder import record

__all__ = ["Settings", "migrate", "record"]
__getattr__ = exports(__name__, {"Settings": "capture", "migrate": "migrator", "record": "recorder"})
