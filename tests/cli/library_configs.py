"""For each check that reads configurations: `(OS, passing lines, failing lines)`.

Junos is written as `set` commands without the word, and is also tried in braces.
"""

VTY = "line vty 0 4\n "
PORT = "interface Ethernet1\n "
BGP = "router bgp 64496\n neighbor 192.0.2.1"
EOS_API = "management api http-commands\n protocol http\n "
JUNOS_FILTER = "firewall family inet filter F term t then accept\n"
JUNOS_FILTER_USE = "interfaces lo0 unit 0 family inet filter input F\n"
JUNOS_POLICY = "policy-options policy-statement P term t then accept\n"
XR_POLICY = "route-policy P\n  pass\nend-policy\n"
XR_POLICY_USE = BGP + "\n  address-family ipv4 unicast\n   route-policy P in\n"
MAP = "route-map M permit 10\n "

CONFIG_CASES = {
    "ntp-missing": [
        ("IOS", "ntp server vrf m 192.0.2.1", "ntp source Loopback0"),
        ("IOS_XR", "ntp\n server 192.0.2.1", "ntp\n source Loopback0"),
        ("NXOS", "ntp server 192.0.2.1 use-vrf management", ""),
        ("JUNOS", "system ntp server 192.0.2.1", "system ntp boot-server 192.0.2.1"),
        (
            "JUNOS",
            "groups g system ntp server 192.0.2.1\napply-groups g",
            "groups g system ntp server 192.0.2.1",
        ),
    ],
    "syslog-missing": [
        ("IOS", "logging 192.0.2.1", "logging buffered 4096\nlogging source-interface Gi0/0.10"),
        ("IOS_XR", "logging 192.0.2.1 vrf default severity info", "logging console disable"),
        ("NXOS", "logging server 192.0.2.1 5", "logging logfile messages 6"),
        (
            "ARISTA_EOS",
            "logging vrf m host 192.0.2.1",
            "logging vrf m source-interface Management1",
        ),
        (
            "JUNOS",
            "system syslog host 192.0.2.1 any notice",
            "system syslog file messages any notice",
        ),
    ],
    "aaa-missing": [
        (
            "IOS_XE",
            "aaa authentication login default group tacacs+ local",
            "aaa authentication login default local",
        ),
        (
            "JUNOS",
            "system authentication-order [ tacplus password ]",
            "system authentication-order password",
        ),
    ],
    "telnet": [
        (
            "IOS",
            VTY + "transport input ssh\n transport output telnet",
            VTY + "transport input ssh telnet",
        ),
        ("IOS_XE", VTY + "transport input none", VTY + "login"),
        ("IOS", "banner motd ^C\nline vty 0\n^C", VTY + "transport input all"),
        ("IOS_XR", "ssh server v2", "telnet vrf default ipv4 server max-servers 5"),
        ("NXOS", "no feature telnet", "feature telnet"),
        ("ARISTA_EOS", "management telnet\n shutdown", "management telnet\n no shutdown"),
        ("JUNOS", "system services ssh", "system services telnet"),
    ],
    "http": [
        ("IOS", "no ip http server\nip http secure-server", "ip http server"),
        ("IOS_XR", "http server ssl", "http server"),
        ("NXOS", "nxapi https port 443", "nxapi http port 80"),
        ("ARISTA_EOS", EOS_API + "shutdown", EOS_API + "no shutdown"),
        (
            "JUNOS",
            "system services web-management https port 443",
            "system services web-management http",
        ),
    ],
    "ssh-version-1": [
        ("IOS", "ip ssh version 2", "ip ssh version 1"),
        (
            "JUNOS",
            "system services ssh protocol-version v2",
            "system services ssh protocol-version [ v1 v2 ]",
        ),
    ],
    "idle-timeout": [
        ("IOS", VTY + "exec-timeout 0 30", VTY + "exec-timeout 0 0"),
        ("NXOS", "line vty\n exec-timeout 10", "line vty\n exec-timeout 0"),
    ],
    "snmp-default-communities": [
        ("IOS", "snmp-server community publicity RO", "snmp-server community Public RO"),
        (
            "JUNOS",
            "snmp community x9 authorization read-only",
            "snmp community public authorization read-only",
        ),
    ],
    "snmp-write-communities": [
        ("IOS", "snmp-server community rw RO", "snmp-server community x9 view v RW 10"),
        (
            "NXOS",
            "snmp-server community x9 group network-operator",
            "snmp-server community x9 group network-admin",
        ),
        (
            "JUNOS",
            "snmp community x9 authorization read-only",
            "snmp community x9 authorization read-write",
        ),
    ],
    "snmp-open-communities": [
        ("IOS", "snmp-server community x9 RO 10", "snmp-server community x9 view v RO"),
        (
            "NXOS",
            "snmp-server community x9 group g\nsnmp-server community x9 use-acl A",
            "snmp-server community x9 group g",
        ),
        (
            "JUNOS",
            "snmp community x9 clients 192.0.2.0/24",
            "snmp community x9 authorization read-only",
        ),
    ],
    "weak-passwords": [
        ("IOS", "username a secret 9 $9$x$y", "username a privilege 15 password 7 0822455D0A16"),
        ("IOS", "enable secret 8 $8$x$y", "enable password hunter"),
        ("IOS", VTY + "login local", VTY + "password hunter"),
        ("IOS_XR", "username a\n secret 10 $6$x$y", "username a\n secret 5 $1$x$y"),
        (
            "NXOS",
            "username a password 5 $5$x$y role network-admin",
            "username a password 0 hunter role network-admin",
        ),
        (
            "ARISTA_EOS",
            "username a secret sha512 $6$x$y\nusername b secret *",
            "username a nopassword",
        ),
        (
            "JUNOS",
            'system root-authentication encrypted-password "$6$x$y"',
            'system login user a authentication encrypted-password "$1$x$y"',
        ),
    ],
    "bpdu-guard": [
        (
            "IOS",
            "spanning-tree portfast bpduguard default\n" + PORT + "spanning-tree portfast",
            PORT + "spanning-tree portfast",
        ),
        (
            "NXOS",
            PORT + "spanning-tree port type edge\n spanning-tree bpduguard enable",
            PORT + "spanning-tree port type edge",
        ),
    ],
    "undefined-acls": [
        (
            "IOS",
            "access-list 10 permit any\n" + VTY + "access-class 10 in",
            VTY + "access-class 10 in",
        ),
        ("IOS", PORT + "description ip access-group A in", PORT + "ip access-group A in"),
        ("IOS", "snmp-server community x9 RO", "snmp-server community x9 RO 10"),
        (
            "IOS_XR",
            "ipv4 access-list A\n 10 permit ipv4 any any\n" + PORT + "ipv4 access-group A ingress",
            PORT + "ipv4 access-group A ingress",
        ),
        (
            "CUMULUS",
            "access-list A seq 5 permit any\n" + MAP + "match ip address A",
            MAP + "match ip address A",
        ),
        ("JUNOS", JUNOS_FILTER + JUNOS_FILTER_USE, JUNOS_FILTER_USE),
    ],
    "unused-acls": [
        (
            "IOS",
            "access-list 10 permit any\n" + MAP + "match ip address 10",
            "access-list 10 permit any\n" + MAP + "set metric 10",
        ),
        (
            "NXOS",
            "ip access-list A\n 10 permit ip any any\n" + PORT + "ip access-group A in",
            "ip access-list A\n 10 permit ip any any\n" + PORT + "description A",
        ),
        ("JUNOS", JUNOS_FILTER + JUNOS_FILTER_USE, JUNOS_FILTER),
    ],
    "undefined-route-maps": [
        ("IOS", MAP + "set metric 1\n" + BGP + " route-map M in", BGP + " route-map M in"),
        ("IOS_XR", XR_POLICY + XR_POLICY_USE, XR_POLICY_USE),
        (
            "JUNOS",
            JUNOS_POLICY + "protocols bgp export P",
            JUNOS_POLICY + "protocols bgp export [ P Q ]",
        ),
    ],
    "unused-route-maps": [
        (
            "CUMULUS",
            MAP + "set metric 1\n" + BGP + " route-map M in",
            MAP + "set metric 1\nroute-map M deny 20",
        ),
        ("IOS_XR", XR_POLICY + XR_POLICY_USE, XR_POLICY),
        ("JUNOS", JUNOS_POLICY + "protocols bgp export P", JUNOS_POLICY),
    ],
    "undefined-prefix-lists": [
        (
            "ARISTA_EOS",
            "ip prefix-list L\n seq 10 permit 0.0.0.0/0\n" + MAP + "match ip address prefix-list L",
            MAP + "match ip address prefix-list L",
        ),
        (
            "JUNOS",
            "policy-options prefix-list L 192.0.2.0/24\n"
            "policy-options policy-statement P from prefix-list L",
            "policy-options policy-statement P from prefix-list L",
        ),
    ],
    "unusable-addresses": [
        (
            "IOS",
            PORT + "ip address 192.0.2.0 255.255.255.254",
            PORT + "ip address 192.0.2.7 255.255.255.252",
        )
    ],
    "gateway-outside-subnet": [
        (
            "IOS",
            PORT + "ip address 192.0.2.2 255.255.255.0\n standby 1 ip 192.0.2.1",
            PORT + "ip address 192.0.2.3 255.255.255.0\n standby 1 ip 192.0.3.1",
        )
    ],
    "undeclared-vlans": [
        (
            "ARISTA_EOS",
            "vlan 5-9\n" + PORT + "switchport access vlan 7",
            "vlan 5\n" + PORT + "switchport access vlan 7",
        )
    ],
}
