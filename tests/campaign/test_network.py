"""Which of the computer's addresses goes into players' links."""

import re

import ifaddr
import pytest
from django.urls import reverse

from campaign.project.network import lan_hosts

WIFI = "Intel(R) Wi-Fi 6 AX201 160MHz"


@pytest.fixture
def plug_in(monkeypatch, settings, tmp_path):
    settings.DATA = tmp_path

    def plug_in(*cards):
        adapters = [ifaddr.Adapter(name, name, [ifaddr.IP(ip, 24, name)]) for name, ip in cards]
        monkeypatch.setattr(ifaddr, "get_adapters", lambda: adapters)
        settings.LAN_HOSTS = lan_hosts()
        return list(settings.LAN_HOSTS)

    return plug_in


@pytest.mark.parametrize("real", ["wlp3s0", "eth0", "br0", "en0", WIFI])
def test_a_real_network_comes_before_any_other(plug_in, real):
    others = [
        *("docker0", "br-3f9a1c", "virbr0", "vboxnet0", "tun0", "wg0", "tailscale0", "ztks5abc"),
        *("utun4", "bridge100", "vmnet8", "Hyper-V Virtual Ethernet Adapter", "Wintun Tunnel"),
        *("VirtualBox Host-Only Ethernet Adapter", "TAP-Windows Adapter V9", "NordLynx"),
    ]
    cards = [(name, f"192.168.0.{n}") for n, name in enumerate(others, 1)]
    assert plug_in(*cards, (real, "172.20.10.2"))[0] == "172.20.10.2"


def test_with_no_telling_name_the_address_decides(plug_in):
    addresses = "127.0.0.1", "169.254.3.3", "100.101.1.1", "10.0.0.5", "192.168.1.20"
    found = plug_in(*(("en0", ip) for ip in addresses), ("en0", ("fd00::2", 0, 0)))
    assert found == ["192.168.1.20", "10.0.0.5", "100.101.1.1"]


def test_the_choice_outlasts_a_restart_a_new_lease_and_an_unplugging(plug_in, owner, sample):
    share, wifi = reverse("share", args=[sample.pk]), ("wlan0", "192.168.1.20")
    code = reverse("link_code", args=[sample.pk, sample.links.first().pk])
    owner.defaults["HTTP_HOST"] = "localhost:8000"

    def in_links():
        (host,) = set(re.findall(r"http://([^/]+):8000/p/", owner.get(share).text))
        return host

    plug_in(wifi, ("eth0", "10.0.0.5"))
    first_code, count = owner.get(code).content, sample.links.count()
    assert in_links() == "192.168.1.20"
    assert owner.post(share, {"address": "10.0.0.5"}).status_code == 302
    assert in_links() == "10.0.0.5"
    assert owner.get(code).content != first_code
    assert "no longer has that address" in owner.post(share, {"address": "evil.example"}).text

    plug_in(wifi, ("docker0", "172.17.0.1"))
    assert in_links() == "192.168.1.20"
    plug_in(wifi, ("eth0", "10.0.0.9"))
    assert in_links() == "10.0.0.9"
    owner.post(share, {"address": ""})
    assert (in_links(), sample.links.count()) == ("192.168.1.20", count)


def test_there_is_no_choice_with_one_network_or_a_public_address(plug_in, owner, sample, settings):
    def offered():
        return "Use this address" in owner.get(reverse("share", args=[sample.pk])).text

    plug_in(("wlan0", "192.168.1.20"))
    assert not offered()
    plug_in(("wlan0", "192.168.1.20"), ("eth0", "10.0.0.5"))
    assert offered()
    settings.PUBLIC_URL = "https://war.example.org"
    assert not offered()
