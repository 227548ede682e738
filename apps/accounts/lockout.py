"""What django-axes needs to know of a request."""

from ipaddress import ip_address, ip_network
from typing import Any

from django.conf import settings
from django.http import HttpRequest


def client_address(request: HttpRequest) -> str | None:
    """The address that the outermost of our own proxies saw. Whatever precedes it, the client may have written."""
    forwarded = request.headers.get("X-Forwarded-For", "").split(",")
    behind = 0 < settings.PROXY_COUNT <= len(forwarded) and forwarded != [""]
    written = forwarded[-settings.PROXY_COUNT] if behind else request.META.get("REMOTE_ADDR", "")
    try:
        address = ip_address(written.strip())
    except ValueError:
        return request.META.get("REMOTE_ADDR") or None
    if address.version == 4:
        return str(address)
    # One household holds a whole IPv6 /64.
    return str(address.ipv4_mapped or ip_network((int(address), 64), strict=False).network_address)


def is_exempt(request: HttpRequest, credentials: dict[str, Any] | None) -> bool:
    """Single sign-on names no user, so counting it would lock out everyone at an address.

    A browser that the account knows has a limit of its own, so a stranger at the same address cannot lock it out.
    """
    return "nonce" in (credentials or {}) or getattr(request, "is_known_device", False)
