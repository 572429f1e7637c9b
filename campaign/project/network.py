"""This computer's addresses, and which of them goes into players' links. No host is contacted."""

import json
import re
from ipaddress import ip_address, ip_network
from pathlib import Path

import ifaddr
from django.conf import settings

# Adapters that lead to a VPN, a container or a virtual machine, rather than to the room.
_VIRTUAL = re.compile(
    # Linux and macOS name them by kind.
    r"^(br-|bridge\d|cali|cni|cscotun|docker|feth|flannel|gpd|ham\d|ipsec|lxc|lxd|incus|mpqemu"
    r"|nebula|podman|ppp|proton|tap|tun|utun|veth(?!ernet)|virbr|vmenet|vnic|wg|wt\d|zt)"
    # Windows describes them.
    r"|anyconnect|cloudflare|fortinet|hamachi|hyper-v|juniper|loopback|mullvad|nordlynx|pangp"
    r"|parallels|tailscale|tunnel|vbox|virtual|vmnet|vmware|vpn|wintun|wireguard|zerotier",
    re.IGNORECASE,
)
# Ranges that Tailscale, VirtualBox and Docker take unless told otherwise.
_UNLIKELY = [ip_network(each) for each in ("100.64.0.0/10", "192.168.56.0/24", "172.17.0.0/16")]


def own_addresses() -> set[str]:
    cards = ifaddr.get_adapters()
    return {ip.ip if isinstance(ip.ip, str) else ip.ip[0] for card in cards for ip in card.ips}


def lan_hosts() -> dict[str, str]:
    """Addresses with their adapters' names: real networks first, and homes before offices."""
    found = []
    for card in ifaddr.get_adapters():
        for ip in card.ips:
            if not isinstance(ip.ip, str):
                continue
            address = ip_address(ip.ip)
            if address.is_loopback or address.is_link_local:
                continue
            rank = (
                any(_VIRTUAL.search(name) for name in (card.nice_name, ip.nice_name)),
                any(address in network for network in _UNLIKELY),
                not ip.ip.startswith("192.168."),
                ip.ip.startswith("172."),
            )
            found.append((rank, ip.ip, ip.nice_name))
    return {address: name for _, address, name in sorted(found)}


def as_host(address: str) -> str:
    return f"[{address}]" if ":" in address else address


def allow_hosts(addresses: set[str]) -> None:
    settings.ALLOWED_HOSTS = sorted({*settings.ALLOWED_HOSTS, *map(as_host, addresses)})


def look_around() -> None:
    allow_hosts(own_addresses())
    settings.LAN_HOSTS = lan_hosts()


def _choice_file() -> Path:
    """Not the database: the choice belongs to this computer, and must not travel in a backup."""
    return Path(settings.DATA) / "network-choice.json"


def choose_host(address: str) -> None:
    """Or, given nothing, leave it to Marchwarden again."""
    if address:
        _choice_file().write_text(json.dumps([address, settings.LAN_HOSTS[address]]))
    else:
        _choice_file().unlink(missing_ok=True)


def chosen_host() -> str | None:
    """The referee's choice, or its adapter's new address, or None while that is unplugged."""
    hosts: dict[str, str] = settings.LAN_HOSTS
    if len(hosts) < 2:
        return None
    try:
        address, adapter = json.loads(_choice_file().read_text())
    except (OSError, TypeError, ValueError):
        return None
    same = [host for host, name in hosts.items() if name == adapter]
    return next((host for host in hosts if host == address), same[0] if same else None)
