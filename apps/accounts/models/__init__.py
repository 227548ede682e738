from .audit import AuditEntry
from .declarations import Erase, Place, peoples_text
from .guesses import Allowance
from .institutions import Institution
from .people import ApiToken, Membership, Role, User
from .tenant import TenantModel, current_institution, within

__all__ = [
    "Allowance",
    "ApiToken",
    "AuditEntry",
    "Erase",
    "Institution",
    "Membership",
    "Place",
    "Role",
    "TenantModel",
    "User",
    "current_institution",
    "peoples_text",
    "within",
]
