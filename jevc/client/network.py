"""What the machine says about HTTP: its proxy, and the certificates that it trusts."""

import contextlib
import ipaddress
import os
import ssl
import sys
from urllib.parse import SplitResult, urlsplit
from urllib.request import getproxies

import httpx

_PROXY_VARIABLES = ("http_proxy", "https_proxy", "all_proxy", "no_proxy")
_CERTIFICATE_VARIABLES = ("SSL_CERT_FILE", "SSL_CERT_DIR")
VARIABLES = (*_PROXY_VARIABLES, *map(str.upper, _PROXY_VARIABLES), *_CERTIFICATE_VARIABLES)

# Where Linux systems keep their bundle. A Python that was built elsewhere does not look there.
_BUNDLES = ("/etc/ssl/certs/ca-certificates.crt", "/etc/pki/tls/cert.pem", "/etc/ssl/cert.pem")


def proxy_for(url: str) -> str | None:
    """httpx would read these variables itself, but cannot start with an IPv6 range in NO_PROXY."""
    parts, proxies = urlsplit(url), getproxies()
    proxy = proxies.get(parts.scheme) or proxies.get("all")
    exempt = proxies.get("no", "").lower().replace(",", " ").split()
    if not proxy or any(_covers(entry, parts) for entry in exempt):
        return None
    return proxy if "://" in proxy else f"http://{proxy}"


def _covers(entry: str, url: SplitResult) -> bool:
    """Whether an entry of NO_PROXY names the host: by range, or by domain with or without port."""
    entry = entry.rpartition("://")[2]
    host = url.hostname or ""
    port = url.port or (443 if url.scheme == "https" else 80)
    names = (host, f"{host}:{port}", url.netloc)
    if entry == "*" or entry in names:
        return True
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return any(f".{name}".endswith(f".{entry.lstrip('*.')}") for name in names)
    with contextlib.suppress(ValueError):
        return address in ipaddress.ip_network(entry.strip("[]"), strict=False)
    return False


def certificates(url: str) -> ssl.SSLContext:
    if not url.lower().startswith("https:"):
        return ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)  # loading them costs more than a call
    if any(map(os.environ.get, _CERTIFICATE_VARIABLES)):
        return httpx.create_ssl_context()
    if sys.platform in ("darwin", "win32"):
        import truststore

        return truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context = httpx.create_ssl_context()  # certifi's, since a small container has no others
    bundles = filter(os.path.isfile, (ssl.get_default_verify_paths().openssl_cafile, *_BUNDLES))
    bundle = next(bundles, None)
    if bundle:
        context.load_verify_locations(bundle)
    return context
