//! The functions of a 1.37 server, with the outermost type of each argument and of the result.

use std::collections::BTreeMap;
use std::sync::LazyLock;

/// Each row has names, and then the overloads that they share. A member's name starts with a dot, and its first argument
/// is the receiver. As a result, `same` is the type of the first argument, and `item` that of what is in it.
const TABLE: &str = "
_+_ : int int>int, uint uint>uint, double double>double, string string>string, bytes bytes>bytes, list list>same
_+_ _-_ : duration duration>duration, timestamp duration>timestamp
_+_ : duration timestamp>timestamp
_-_ : timestamp timestamp>duration
_-_ _*_ _/_ : int int>int, uint uint>uint, double double>double
_%_ : int int>int, uint uint>uint
-_ : int>int, double>double
!_ : bool>bool
_&&_ _||_ : bool bool>bool
_==_ _!=_ : any any>bool
_<_ _<=_ _>_ _>=_ : number number>bool, bool bool>bool, string string>bool, bytes bytes>bool
_<_ _<=_ _>_ _>=_ : duration duration>bool, timestamp timestamp>bool
@in : any list>bool, any map>bool
size .size : string>int, bytes>int, list>int, map>int
type : any>type
dyn : any>any
bool : bool>bool, string>bool
bytes : bytes>bytes, string>bytes
double : number>double, string>double
int : number>int, string>int, duration>int, timestamp>int
uint : number>uint, string>uint
string : number>string, string>string, bool>string, bytes>string, duration>string, timestamp>string, ip>string, cidr>string
duration : duration>duration, string>duration
timestamp : timestamp>timestamp, string>timestamp, int>timestamp
.getFullYear .getMonth .getDayOfYear .getDayOfMonth .getDate .getDayOfWeek : timestamp>int, timestamp string>int
.getHours .getMinutes .getSeconds .getMilliseconds : timestamp>int, timestamp string>int, duration>int
.contains .startsWith .endsWith .matches matches : string string>bool
.charAt : string int>string
.indexOf .lastIndexOf : string string>int, string string int>int, list any>int
.lowerAscii .upperAscii .trim strings.quote : string>string
.replace : string string string>string, string string string int>string
.split .findAll : string string>list, string string int>list
.substring : string int>string, string int int>string
.join : list>string, list string>string
.format : string list>string
.find : string string>string
.isSorted : list>bool
.sum .min .max : list>item
.includes : any any>bool
.slice : list int int>same
.distinct .reverse .sort : list>same
.@sortByAssociatedKeys : list list>same
.flatten : list>list, list int>list
lists.range : int>list
sets.contains sets.equivalent sets.intersects : list list>bool
optional.of optional.ofNonZeroValue : any>optional
optional.none : >optional
optional.unwrap .unwrapOpt : list>list
.first .last : list>optional
.hasValue : optional>bool
.value : optional>item
.or : optional optional>same
.orValue : optional any>item
isURL isQuantity isIP isCIDR isSemver ip.isCanonical : string>bool
url : string>url
.getScheme .getHost .getHostname .getPort .getEscapedPath : url>string
.getQuery : url>map
quantity : string>quantity
sign .asInteger : quantity>int
.isInteger : quantity>bool
.asApproximateFloat : quantity>double
.add .sub : quantity quantity>quantity, quantity int>quantity
.isGreaterThan .isLessThan : quantity quantity>bool, semver semver>bool
.compareTo : quantity quantity>int, semver semver>int
semver : string>semver, string bool>semver
isSemver : string bool>bool
.major .minor .patch : semver>int
ip : string>ip
.family : ip>int
.isUnspecified .isLoopback .isGlobalUnicast .isLinkLocalMulticast .isLinkLocalUnicast : ip>bool
cidr : string>cidr
.containsIP : cidr ip>bool, cidr string>bool
.containsCIDR : cidr cidr>bool, cidr string>bool
.ip : cidr>ip
.masked : cidr>cidr
.prefixLength : cidr>int
format.named : string>optional
format.dns1123Label format.dns1123Subdomain format.dns1035Label format.qualifiedName format.labelValue : >format
format.dns1123LabelPrefix format.dns1123SubdomainPrefix format.dns1035LabelPrefix : >format
format.uri format.uuid format.byte format.date format.datetime : >format
.validate : format string>optional
.path .group .resource .subresource .namespace .name .fieldSelector .labelSelector .check : check string>check
.serviceAccount : check string string>check
.allowed .errored : check>bool
.reason .error : check>string
jsonpatch.escapeKey : string>string";

/// How a loop gathers a map.
pub(super) const MAP_INSERT: &str = "cel.@mapInsert";

pub(super) struct Overload {
    pub(super) arguments: Vec<&'static str>,
    pub(super) result: &'static str,
}

pub(super) static ALL: LazyLock<BTreeMap<&str, Vec<Overload>>> = LazyLock::new(|| {
    let mut all: BTreeMap<&str, Vec<Overload>> = BTreeMap::new();
    for (names, overloads) in TABLE.lines().filter_map(|line| line.split_once(" : ")) {
        for name in names.split(' ') {
            let each = overloads.split(", ").filter_map(|overload| overload.split_once('>'));
            let each = each.map(|(from, result)| Overload { arguments: from.split_whitespace().collect(), result });
            all.entry(name).or_default().extend(each);
        }
    }
    all
});

pub(super) fn is_known(name: &str) -> bool {
    ALL.contains_key(name)
}

/// The engine keeps the operators that it has as a server does, and whose work is small.
pub(super) fn is_redirected(name: &str) -> bool {
    is_known(name) && !matches!(name, "_*_" | "_/_" | "_%_" | "-_" | "!_" | "_&&_" | "_||_")
}
