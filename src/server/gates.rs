//! The fields that a server drops, since their feature gates are off.

use serde_json::Value;

use crate::patch::structured::Schema;

/// Off by default in 1.37, or newer than that.
const OFF: &str = "AtomicWriteVolumeUserFields CSIControllerGetNodeInfo CSIVolumeHealth CgroupNamespacesSupport CgroupOptions \
    CompositePodGroup ConditionalAuthorization ContainerStopSignals CoordinatedLeaderElection CrossNamespaceVolumeDataSource \
    DRADerivedAttributes DRADeviceCompatibilityGroups DRAExtendedResourceCapacity DRAListTypeAttributes \
    DRANodeAllocatableResources DRAOptionalNodeOperations DRAPartitionableDevicesType DRASharedConsumableCapacity \
    DRAWorkloadResourceClaims DynamicNodeLocalEphemeralVolumes EmptyDirVolumeMode EvictionRequestAPI GRPCContainerProbeTLS \
    GenericWorkload H2CContainerProbe ImageVolumeWithDigest InPlacePodVerticalScalingSchedulerPreemption NetworkIsolatedPods \
    PodFailurePolicyName SecurityProfileOCI TopologyAwareWorkloadScheduling VolumeBindMountOptions WorkloadWithDeployment \
    WorkloadWithJob";

impl Schema<'_> {
    /// The feature gate that a built-in field needs, if a 1.37 server has it off by default.
    pub fn disabled_gate(self, field: &str) -> Option<&'static str> {
        let gates = match (self.message()?.name, field) {
            // Kubernetes' sources do not mark this one.
            ("Lifecycle", "stopSignal") => &["ContainerStopSignals"],
            _ => self.field_info(field)?.rules.feature_gates,
        };
        gates.iter().copied().find(|gate| OFF.split_ascii_whitespace().any(|off| off == *gate))
    }
}

/// A field that the old object has shows that its gate is on.
pub(super) fn drop_disabled(new: &mut Value, old: &Value, schema: Schema<'_>) {
    match new {
        Value::Array(items) => {
            items.iter_mut().enumerate().for_each(|(at, it)| drop_disabled(it, &old[at], schema.item()))
        }
        // Only a claim of its own loses a reference to another namespace, and then the whole of it.
        Value::Object(members) if schema.message().is_some_and(|it| it.name != "TypedObjectReference") => {
            members.retain(|name, member| {
                let had_parts = member.as_object().is_some_and(|parts| !parts.is_empty());
                if had_parts || member.is_array() {
                    drop_disabled(member, &old[name], schema.member(name));
                }
                let is_emptied = name == "lifecycle" && had_parts && member.as_object().is_some_and(|it| it.is_empty());
                !is_emptied && (schema.disabled_gate(name).is_none() || !old[name].is_null())
            });
        }
        _ => {}
    }
}
