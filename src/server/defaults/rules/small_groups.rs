//! The groups that have a few rules each.

#[cfg(feature = "apiregistration")]
pub(super) mod apiregistration {
    use crate::messages::apiregistration::v1::*;
    use crate::server::defaults::rule::*;

    rules! { DEFAULTS:
        ServiceReference(it) { it.port.defaults_to(443); }
    }
}

#[cfg(feature = "authentication")]
pub(super) mod authentication {
    use crate::messages::authentication::v1::*;
    use crate::server::defaults::rule::*;

    rules! { DEFAULTS:
        TokenRequestSpec(it) { it.expiration_seconds.defaults_to(3600); }
    }
}

#[cfg(feature = "certificates")]
pub(super) mod certificates {
    use crate::messages::certificates::v1::*;
    use crate::server::defaults::rule::*;

    rules! { ALLOCATED:
        // They describe whoever created the request.
        CertificateSigningRequestSpec(it) {
            it.username.is_dropped() | it.uid.is_dropped() | it.groups.is_dropped() | it.extra.is_dropped();
        }
    }
}

#[cfg(feature = "discovery")]
pub(super) mod discovery {
    use crate::messages::discovery::v1::*;
    use crate::server::defaults::rule::*;

    rules! { DEFAULTS:
        EndpointPort(it) {
            it.name.defaults_to("");
            it.protocol.defaults_to("TCP");
        }
    }

    rules! { PREPARED:
        Endpoint(it) { it.deprecated_topology.is_dropped(); }
    }
}

#[cfg(feature = "flowcontrol")]
pub(super) mod flowcontrol {
    use crate::messages::flowcontrol::v1::*;
    use crate::server::defaults::rule::*;

    rules! { DEFAULTS:
        FlowSchemaSpec(it) { it.matching_precedence.defaults_to(1000); }
        ExemptPriorityLevelConfiguration(it) {
            it.nominal_concurrency_shares.defaults_to(0);
            it.lendable_percent.defaults_to(0);
        }
        LimitedPriorityLevelConfiguration(it) {
            it.nominal_concurrency_shares.defaults_to(30);
            it.lendable_percent.defaults_to(0);
        }
        QueuingConfiguration(it) {
            it.queues.defaults_to(64);
            it.hand_size.defaults_to(8);
            it.queue_length_limit.defaults_to(50);
        }
    }
}

#[cfg(feature = "networking")]
pub(super) mod networking {
    use crate::messages::networking::v1::*;
    use crate::server::defaults::rule::*;

    rules! { DEFAULTS:
        NetworkPolicySpec(it) {
            !it.egress.is_empty() && it.policy_types.defaults_to(["Ingress".into(), "Egress".into()]);
            it.policy_types.defaults_to(["Ingress".into()]);
        }
        NetworkPolicyPort(it) { it.protocol.defaults_to("TCP"); }
        IngressClassParametersReference(it) { it.scope.defaults_to("Cluster"); }
    }
}

#[cfg(feature = "rbac")]
pub(super) mod rbac {
    use crate::messages::rbac::v1::*;
    use crate::server::defaults::rule::*;

    const GROUP: &str = "rbac.authorization.k8s.io";

    rules! { DEFAULTS:
        RoleRef(it) { it.api_group.defaults_to(GROUP); }
        Subject(it) { matches!(&*it.kind, "User" | "Group") && it.api_group.defaults_to(GROUP); }
    }
}

#[cfg(feature = "resource")]
pub(super) mod resource {
    use crate::messages::resource::v1::*;
    use crate::server::defaults::rule::*;

    rules! { DEFAULTS:
        ExactDeviceRequest(it) {
            it.allocation_mode.defaults_to("ExactCount");
            it.allocation_mode == "ExactCount" && it.count.defaults_to(1);
        }
        // Before 1.38 the value is not optional.
        CounterRequirement(it) { it.value_from.is_none() && it.value.defaults_to(crate::values::Quantity::default()); }
        DeviceSubRequest(it) {
            it.allocation_mode.defaults_to("ExactCount");
            it.allocation_mode == "ExactCount" && it.count.defaults_to(1);
        }
    }

    rules! { ALLOCATED:
        DeviceTaint(it) { it.time_added.is_dropped(); }
    }
}

#[cfg(feature = "scheduling")]
pub(super) mod scheduling {
    use crate::messages::scheduling::v1::*;
    use crate::server::defaults::rule::*;

    rules! { DEFAULTS:
        PriorityClass(it) { it.preemption_policy.defaults_to("PreemptLowerPriority"); }
    }
}

#[cfg(feature = "storage")]
pub(super) mod storage {
    use crate::messages::storage::v1::*;
    use crate::server::defaults::rule::*;

    rules! { DEFAULTS:
        StorageClass(it) {
            it.reclaim_policy.defaults_to("Delete");
            it.volume_binding_mode.defaults_to("Immediate");
        }
        CSIDriverSpec(it) {
            it.attach_required.defaults_to(true);
            it.fs_group_policy.defaults_to("ReadWriteOnceWithFSType");
            it.pod_info_on_mount.defaults_to(false);
            it.prevent_pod_scheduling_if_missing.defaults_to(false);
            it.requires_republish.defaults_to(false);
            it.se_linux_mount.defaults_to(false);
            it.storage_capacity.defaults_to(false);
            it.volume_lifecycle_modes.defaults_to(["Persistent".into()]);
        }
    }
}
