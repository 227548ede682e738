from .audit import AuditEntry
from .institutions import Institution
from .people import ApiToken, Membership, Role, User
from .tenant import TenantModel, current_institution, within

__all__ = [
    "ApiToken",
    "AuditEntry",
    "Institution",
    "Membership",
    "Role",
    "TenantModel",
    "User",
    "current_institution",
    "within",
]
