"""Every form of secret that a platform has stays out of reports."""

import re

from program import ProgramTest

CONFIGS = {
    "ios": """version 15.2
enable password Hush Hush
username ann secret 9 $9$Hush
username bob password 0 Hush Hush
snmp-server community Hush view all RO
snmp-server host 192.0.2.9 Hush
snmp-server host 192.0.2.9 informs version 2c Hush udp-port 162
snmp-server user u g v3 encrypted auth md5 Hush priv 3des Hush
tacacs-server key Hush Hush
radius-server host 192.0.2.9 auth-port 1645 key 0 Hush Hush
radius server one
 pac key 7 Hush
tacacs server two
 key 9713
aaa group server tacacs+ g
 server-private 192.0.2.9 timeout 2 key 7 Hush
aaa server radius dynamic-author
 client 192.0.2.9 server-key 7 Hush
crypto keyring k
 pre-shared-key address 192.0.2.9 255.255.255.0 key 6 Hush
crypto ikev2 keyring k
 peer p
  pre-shared-key local Hush
crypto isakmp client configuration group g
 key Hush
crypto map m 1 ipsec-manual
 set session-key inbound esp 256 cipher Hush authenticator Hush
interface Gi1
 ppp chap password 7 Hush
 ppp pap sent-username a password 0 Hush
 ip nhrp authentication Hush
 isis password Hush level-2
 standby 1 authentication md5 key-string 7 Hush timeout 30
 standby authentication Hush
 vrrp 1 authentication text Hush
 ipv6 ospf authentication ipsec spi 500 sha1 7 Hush
 ipv6 ospf encryption ipsec spi 501 esp aes-cbc 128 Hush sha1 Hush
router ospf 1
 area 1 virtual-link 192.0.2.9 message-digest-key 1 md5 Hush
router isis
 area-password Hush
vtp password Hush
username eve password Hush Hush
key chain k
 key 1
  key-string Hush Hush
event manager environment _pw Hush
license smart trust idtoken Hush
ip msdp password peer 192.0.2.9 7 Hush
interface Dot11Radio0
 encryption key 1 size 128bit 7 Hush transmit-key
 sap pmk Hush mode-list gcm-encrypt
ip ftp password 7 Hush
mpls ldp neighbor 192.0.2.9 password 7 Hush
wlan w 1 w
 security wpa psk set-key ascii 0 Hush
line vty 0 4
 password 7 Hush
""",
    "output": """hostname a
a#show key chain
    key 1 -- text "Hush"
a#show standby
  Authentication text, string "Hush"
a#show snmp host
user: Hush   security model: v2c
a#show snmp community
Hush               network-operator
""",
    "nxos": """feature hsrp
snmp-server user a network-admin auth md5 0xHush priv aes-128 0xHush localizedkey
snmp-server user b network-admin auth sha Hush priv Hush localizedV2key
snmp-server community Hush group network-operator
ntp authentication-key 1 md5 Hush 7
interface Vlan1
  ip ospf message-digest-key 1 md5 3 Hush
  hsrp 1
    authentication Hush
  hsrp 2
    authentication text Hush
router bgp 1
  neighbor 192.0.2.9
    password 3 Hush
""",
    "xr": """!! IOS XR Configuration 7.3.2
snmp-server community encrypted Hush RO
snmp-server host 192.0.2.9 traps version 2c encrypted Hush
snmp-server user u g v3 auth sha encrypted Hush priv des56 encrypted Hush
ntp
 authentication-key 1 md5 encrypted Hush
router isis 1
 lsp-password hmac-md5 encrypted Hush
router vrrp
 interface Gi0/0/0/0
  text-authentication Hush
key chain k
 key 1
  key-string password Hush
end
""",
    "eos": """no aaa root
username a role r secret sha512 $6$Hush
snmp-server user u g v3 localized f5 auth sha Hush priv aes Hush
ntp authentication-key 1 sha1 7 Hush
interface Vlan1
   vrrp 1 peer authentication ietf-md5 key-string 7 Hush
   isis authentication key 7 Hush
   ip ospf message-digest-key 1 sha256 7 Hush
   ospfv3 authentication ipsec spi 256 sha1 passphrase 7 Hush
mac security
   profile p
      key 0abc 7 Hush
daemon TerminAttr
   exec /usr/bin/TerminAttr -ingestauth=key,Hush -smashexcludes=ale
""",
    "junos": """system {
    root-authentication {
        encrypted-password "$6$Hush"; ## SECRET-DATA
    }
}
snmp {
    community Hush {
        authorization read-only;
    }
    community "Hush Hush" {
        authorization read-write;
    }
    community Hush;
    inactive: community Hush {
        authorization read-only;
    }
    trap-group Hush {
        version v2;
    }
    v3 {
        snmp-community c {
            community-name Hush;
        }
    }
}
security {
    macsec {
        cak Hush;
    }
}
""",
    "junos-set": """set version 20.4R3
set groups g snmp community Hush clients 192.0.2.0/24
set snmp community "Hush Hush" authorization read-only
set snmp v3 usm local-engine user u privacy-aes128 privacy-password Hush
set protocols ospf area 0 interface ge-0/0/0.0 authentication md5 1 key Hush
set protocols ospf area 0 interface ge-0/0/1.0 authentication simple-password Hush
set system ntp authentication-key 1 value Hush
set protocols bgp group g authentication-key Hush
""",
    "fortios": """config global
config system snmp community
    edit 1
        set name "Hush"
    next
    edit 2
        set name "Hush Hush"
    next
end
config system snmp user
    edit "u"
        set auth-pwd ENC Hush
        set priv-pwd Hush
    next
end
config vpn ipsec phase1-interface
    edit "p"
        set psksecret ENC Hush
        set psksecret-remote ENC Hush
    next
end
end
""",
    "asa": """ASA Version 9.8(2)
passwd Hush encrypted
failover key Hush
snmp-server host inside 192.0.2.9 poll community Hush version 2c
tunnel-group 192.0.2.9 ipsec-attributes
 ikev2 remote-authentication pre-shared-key Hush
""",
    "panos": """set deviceconfig system snmp-setting version v2c snmp-community-string Hush
set deviceconfig system snmp-setting access-setting version v3 users u authpwd Hush
set shared log-settings snmptrap t version v2c server s community Hush
set network ike gateway g authentication pre-shared-key key -AQ==Hush
""",
    "sros": """/configure system security snmp community "Hush" access-permissions r
/configure log snmp-trap-group 1 trap-target t notify-community "Hush"
""",
    "cumulus": """frr version 8.4
nv set service snmp-server readonly-community Hush access any
com2sec readers default Hush
trap2sink 192.0.2.9 Hush
""",
}
# Only in a startup configuration, so that it is in no config tree.
STARTUP = 'config system snmp community\n    edit 1\n        set name "Hush0"\n    next\nend\n'


class Secrets(ProgramTest):
    def setUp(self):
        super().setUp()
        numbers = iter(range(1, 1000))
        for name, text in CONFIGS.items():
            self.write(f"net/{name}/config", re.sub("Hush", lambda _: f"Hush{next(numbers)}", text))
        self.write("net/fortios/startup-config", STARTUP)
        self.secrets = next(numbers)
        self.write("q/whole.nqe", "foreach d in network.devices select {d.outputs, d.files}")

    def leaks(self, *arguments, status=0):
        shown = self.trawl(*arguments, "-s", "net", status=status)[0]
        return re.findall(r"[^\n\\]{0,50}(?:Hush\d+|key 9713)", shown)

    def test_no_report_has_one(self):
        for form in ["json", "csv", "markdown", "junit", "sarif", "html"]:
            self.assertEqual(self.leaks("check", "q", "-f", form, status=1), [], form)
            self.assertEqual(self.leaks("check", "-f", form, status=1), [], form)

    def test_find_has_none(self):
        self.assertEqual(self.leaks("find", "hush", "-f", "jsonl"), [])

    def test_they_can_be_asked_for(self):
        shown, _ = self.trawl("check", "q", "-s", "net", "--show-secrets", status=1)
        self.assertEqual(len(set(re.findall(r"Hush\d+", shown))), self.secrets)
