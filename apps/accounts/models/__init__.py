# ruff: noqa: F401
from .audit import AuditEntry
from .declarations import Erase, Place, peoples_text
from .institutions import Institution
from .people import Allowance, ApiToken, Membership, Role, User
from .submissions import LastSubmission
from .tenant import TenantModel, current_institution, within
