//! Roles and their bindings.

use super::RBAC;
use super::selectors::label_selector;
use crate::cursor::At;
use crate::finding::Reason;
use crate::syntax::*;

pub(super) fn role(role: At<'_>) {
    role.at("rules").each(|it| {
        let urls = it.requires("verbs").at("nonResourceURLs");
        urls.when(role.at("kind").text() == "Role").unwanted("only a ClusterRole can grant URLs");
        urls.when(it.count_of("apiGroups resources resourceNames") > 0).unwanted("a rule is for URLs or for resources");
        it.each_of("apiGroups resources", |list| list.when(!urls.is_set()).required());
    });
    role.at("aggregationRule").with(|it| it.at("clusterRoleSelectors").required().each(label_selector));
}

pub(super) fn binding(binding: At<'_>) {
    let (role, is_namespaced) = (binding.at("roleRef"), binding.at("kind").text() == "RoleBinding");
    role.at("apiGroup").one_of(RBAC);
    role.at("kind").one_of(if is_namespaced { "Role ClusterRole" } else { "ClusterRole" });
    role.at("name").required().is(path_segment);
    binding.at("subjects").each(|it| {
        let (name, group) = (it.at("name").required(), it.at("apiGroup"));
        if it.at("kind").one_of("ServiceAccount User Group").text() != "ServiceAccount" {
            return group.one_of(RBAC);
        }
        name.is(subdomain);
        it.at("namespace").when(!is_namespaced).needed("a ServiceAccount needs its namespace here");
        group.fails(group.is_set(), Reason::NotSupported, "must be empty for a ServiceAccount")
    });
}
