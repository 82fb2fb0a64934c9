//! The rest of the core group: Namespaces, Nodes, Secrets, accounts and limits.

use crate::messages::core::v1::*;
use crate::server::defaults::rule::*;

rules! { DEFAULTS:
    Namespace(it) {
        !it.metadata.name.is_empty()
            && it.metadata.labels.entry("kubernetes.io/metadata.name").or_default().becomes(it.metadata.name.clone());
    }
    NodeSpec(it) {
        !it.pod_cidr.is_empty()
            && (it.pod_cidrs.len() < 2 || it.pod_cidrs[0] != it.pod_cidr)
            && it.pod_cidrs.becomes(vec![it.pod_cidr.clone()]);
        it.pod_cidrs.first().is_some_and(|first| it.pod_cidr.defaults_to(first));
    }
    Secret(it) {
        it.type_.defaults_to("Opaque");
        any(std::mem::take(&mut it.string_data), |(key, text)| {
            it.data.insert(key, text.as_bytes().into());
            true
        });
    }
    ResourceQuotaSpec(it) { it.hard.is_rounded(); }
    LimitRangeItem(it) {
        it.max.is_rounded();
        it.min.is_rounded();
        it.default.is_rounded();
        it.default_request.is_rounded();
        it.max_limit_request_ratio.is_rounded();
        it.type_ == "Container" && it.default.gains(&it.max);
        it.type_ == "Container" && it.default_request.gains(&it.default);
        it.type_ == "Container" && it.default_request.gains(&it.min);
    }
}

rules! { PREPARED:
    NodeSpec(it) { it.config_source.is_dropped(); }
    ServiceAccount(it) {
        any(&mut it.secrets, |secret| secret.becomes(ObjectReference {
            name: secret.name.clone(),
            unknown_fields: secret.unknown_fields.clone(),
            ..Default::default()
        }));
    }
}

rules! { CREATED:
    Namespace(it) { it.spec.finalizers.gains("kubernetes"); }
}
