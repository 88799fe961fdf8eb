"""The facts that a device of the model holds."""

from collections.abc import Iterator

from facts import Facts, Json, mac, part_name, port

QUERY = """foreach d in network.devices
           select {d.name, d.platform, d.system, d.vlans, d.interfaces, d.networkInstances}"""

Found = Iterator[tuple[tuple[object, ...], Json]]


def platform(device: Json) -> Found:
    parts = device["platform"]["components"]
    yield ("system",), {
        "version": device["platform"]["osVersion"],
        "model": device["platform"]["model"],
        "uptime": device["system"]["uptimeSeconds"],
        "hostname": next(iter(device["system"]["hostNames"]), None),
        "serials": sorted(part["serialNumber"] for part in parts if part["serialNumber"]),
    }
    for part in parts:
        yield ("part", part_name(part["name"])), part


def addresses(name: str, holder: Json) -> Found:
    for own in holder["ipv4"]["addresses"]:
        yield ("address", name, f"{own['ip']}/{own['prefixLength']}"), {}
    for neighbor in holder["ipv4"]["neighbors"]:
        yield ("arp", name, neighbor["ip"]), {
            "mac": mac(neighbor["linkLayerAddress"]), "vrf": holder["networkInstanceName"]}
    if holder["networkInstanceName"]:
        yield ("vrf member", holder["networkInstanceName"], name), {}


def interface(iface: Json) -> Found:
    name, ethernet = port(iface["name"]), iface["ethernet"]
    yield ("interface", name), iface | ethernet | {"mac": mac(ethernet["macAddress"])}
    for holder in filter(None, (iface["routedVlan"], iface["bridge"], iface["tunnel"])):
        yield from addresses(name, holder)
    for sub in iface["subinterfaces"]:
        if sub["name"] != iface["name"]:
            tag = sub["vlan"] and list(sub["vlan"].values())[-1]
            yield ("interface", port(sub["name"])), sub | {"tag": tag}
        yield from addresses(port(sub["name"]), sub)
    for protocol in ("cdp", "lldp"):
        for peer in iface[protocol]["neighbors"]:
            yield (protocol, name, peer["deviceName"], peer["portName"]), {
                "capabilities": sorted(peer["capabilities"])}


def routes(instance: Json) -> Found:
    for entry in (instance["afts"]["ipv4Unicast"] or {"ipEntries": []})["ipEntries"]:
        for hop in entry["nextHops"]:
            through = port(hop["subInterfaceName"] or hop["interfaceName"] or "")
            yield ("route", instance["name"], entry["prefix"], hop["ipAddress"] or "", through), hop


def protocols(instance: Json) -> Found:
    for protocol in instance["protocols"]:
        for peer in (protocol["bgp"] or {"neighbors": []})["neighbors"]:
            yield ("bgp", instance["name"], peer["neighborAddress"]), (
                peer | protocol["bgp"] | (peer["statistics"] or {}))
        for area in (protocol["ospf"] or {"areas": []})["areas"]:
            for peer in area["neighbors"]:
                yield ("ospf", port(peer["localInterface"]), peer["remoteRouterId"]), {
                    "vrf": instance["name"], "process": area["processId"]}


def switching(device: Json) -> Found:
    default = device["networkInstances"][0]
    members = {vlan["vlanId"]: vlan["memberNames"] for vlan in default["vlans"]}
    for named in device["vlans"]:
        for span in named["ranges"]:
            for vlan in range(span["from"], span["to"] + 1):
                yield ("vlan", vlan), {
                    "name": named["name"], "ports": sorted(map(port, members.get(vlan, [])))}
    for entry in default["fdb"]["macEntries"]:
        ports = (on["subinterfaceName"] or on["interfaceName"] for on in entry["interfaces"])
        yield ("mac", mac(entry["macAddress"]), entry["vlan"]), {
            "type": entry["entryType"], "ports": sorted(set(map(port, ports)))}


def model_facts(device: Json) -> Facts:
    facts = dict(platform(device)) | dict(switching(device))
    for iface in device["interfaces"]:
        facts.update(interface(iface))
    for instance in device["networkInstances"]:
        facts["vrf", instance["name"]] = {}
        facts.update(routes(instance))
        facts.update(protocols(instance))
    return facts
