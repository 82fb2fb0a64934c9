//! What a server does to an object after it has recorded the owners: the status, the generation, what it keeps.

use serde_json::{Value, json};

use super::kind::KindSchema;
use super::request::Write;
use super::services;
use super::stored::{Owner, Stored, get, items, member, names, put, take, text};
use crate::values::Quantity;

pub(super) const TEMPLATE_GENERATION: &str = "deprecated.daemonset.template.generation";

/// The built-in kinds that count their changes. Every custom kind does.
const WITH_GENERATION: &str = "CronJob CustomResourceDefinition DaemonSet Deployment DeviceClass DeviceTaintRule \
    EndpointSlice FlowSchema HorizontalPodAutoscaler Ingress IngressClass Job MutatingAdmissionPolicy \
    MutatingAdmissionPolicyBinding MutatingWebhookConfiguration NetworkPolicy Pod PodDisruptionBudget PodTemplate \
    PriorityClass PriorityLevelConfiguration ReplicaSet ReplicationController ResourceSlice StatefulSet \
    ValidatingAdmissionPolicy ValidatingAdmissionPolicyBinding ValidatingWebhookConfiguration";
/// The built-in kinds whose `status` subresource can change their metadata too.
const STATUS_WITH_METADATA: &str = "CertificateSigningRequest CronJob DaemonSet HorizontalPodAutoscaler Ingress Job \
    Namespace Node PersistentVolume PersistentVolumeClaim PodDisruptionBudget ReplicaSet ReplicationController \
    ResourceQuota Service StatefulSet";

pub(super) fn is_among(kind: &str, kinds: &str) -> bool {
    kinds.split_ascii_whitespace().any(|name| name == kind)
}

impl KindSchema<'_> {
    /// The paths at which the object stays as it is, whatever this write sends.
    pub(super) fn ignored_paths(&self, write: &Write) -> &'static [&'static str] {
        match (write.subresource, self.built_in_name()) {
            ("status", "Deployment") => &["spec", "metadata.labels"],
            ("status", "Pod") => &["spec", "metadata.ownerReferences", "metadata.deletionTimestamp"],
            ("status", kind) if is_among(kind, STATUS_WITH_METADATA) => &["spec"],
            ("status", _) => &["spec", "metadata"],
            (_, "CertificateSigningRequest") => &["spec", "status"],
            _ if self.has_status => &["status"],
            _ => &[],
        }
    }

    /// What shows only once an object has been in the server's own form.
    pub(super) fn convert(&self, object: &mut Value) {
        let lacks_phase = object["status"]["phase"].is_null();
        match self.built_in_name() {
            "DaemonSet" if object["metadata"]["annotations"][TEMPLATE_GENERATION].is_null() => {
                set_template_generation(object, 0)
            }
            "Namespace" if lacks_phase => put(object, "status.phase", "Active".into()),
            "PersistentVolume" | "PersistentVolumeClaim" if lacks_phase => {
                put(object, "status.phase", "Pending".into())
            }
            _ => {}
        }
    }

    pub(super) fn before_defaults(&self, new: &mut Value, old: &Value, write: &Write) {
        let (is_claim, reference) = (self.built_in_name() == "PersistentVolumeClaim", "spec.dataSourceRef");
        let crosses = |claim: &Value| !text(&get(claim, reference)["namespace"]).is_empty();
        if is_claim && crosses(new) && get(old, reference).is_null() && !write.keeps_gated {
            take(new, reference);
        }
        // A claim that has a source keeps one of any kind.
        if is_claim && get(new, reference).is_null() && !get(old, reference).is_null() {
            put(new, reference, get(new, "spec.dataSource").clone());
        }
        if !write.keeps_gated {
            super::gates::drop_disabled(new, old, self.schema);
        }
        self.default_times(new, write);
    }

    /// The one default that is the time of the write.
    pub(super) fn default_times(&self, new: &mut Value, write: &Write) {
        let taints: Vec<&mut Value> = match self.built_in_name() {
            "DeviceTaintRule" => new.pointer_mut("/spec/taint").into_iter().collect(),
            "ResourceSlice" => {
                let devices = new.pointer_mut("/spec/devices").and_then(Value::as_array_mut).into_iter().flatten();
                devices.filter_map(|device| device.get_mut("taints")?.as_array_mut()).flatten().collect()
            }
            _ => return,
        };
        for taint in taints.into_iter().filter(|taint| taint["timeAdded"].is_null()) {
            put(taint, "timeAdded", write.time_value());
        }
    }

    /// A Service that is only a name keeps a traffic policy that was sent, and does not show it.
    pub(super) fn restore_hidden(&self, live: &Stored) -> Option<Value> {
        let is_owned =
            |it: &Owner| it.fields.field("spec").is_some_and(|spec| spec.field("internalTrafficPolicy").is_some());
        (self.built_in_name() == "Service" && live.value["spec"]["type"] == "ExternalName").then_some(())?;
        let mut stored = live.owners.iter().any(is_owned).then(|| live.value.clone())?;
        put(&mut stored, "spec.internalTrafficPolicy", "Cluster".into());
        Some(stored)
    }

    pub(super) fn prepare_create(&self, new: &mut Value, shares_labels: bool, write: &Write) {
        let kind = self.built_in_name();
        for name in ["deletionTimestamp", "deletionGracePeriodSeconds", "selfLink", "resourceVersion"] {
            take(new, &format!("metadata.{name}"));
        }
        put(new, "metadata.creationTimestamp", write.time_value());
        put(new, "metadata.uid", Some(&*write.uid).filter(|uid| !uid.is_empty()).into());
        if !self.is_namespaced {
            take(new, "metadata.namespace");
        }
        if self.built_in.is_none() || is_among(kind, WITH_GENERATION) {
            put(new, "metadata.generation", 1.into());
        }
        if self.has_status && kind != "Node" {
            put(new, "status", take(&mut self.empty(), "status").unwrap_or_default());
            self.default_status(new);
        }
        match kind {
            "CustomResourceDefinition" => store_version(new),
            "DaemonSet" => set_template_generation(new, template_generation(new).max(1)),
            "Job" if !write.uid.is_empty() => generate_selector(new, shares_labels),
            "Namespace" => put(new, "status.phase", "Active".into()),
            "PersistentVolume" => {
                put(new, "status.phase", "Pending".into());
                put(new, "status.lastPhaseTransitionTime", write.time_value());
            }
            "PersistentVolumeClaim" => put(new, "status.phase", "Pending".into()),
            "Pod" => put(new, "status", first_pod_status(&new["spec"], write)),
            "Service" => services::choose_family_policy(new),
            _ => {}
        }
    }

    pub(super) fn prepare_update(&self, new: &mut Value, old: &Value, write: &Write) {
        let keep = |new: &mut Value, path: &str| put(new, path, get(old, path).clone());
        for path in ["metadata.name", "metadata.namespace", "metadata.uid", "metadata.resourceVersion"] {
            if text(get(new, path)).is_empty() || (path == "metadata.namespace" && !self.is_namespaced) {
                keep(new, path);
            }
        }
        for name in ["generation", "creationTimestamp", "deletionTimestamp", "deletionGracePeriodSeconds"] {
            keep(new, &format!("metadata.{name}"));
        }
        if write.subresource == "status" && self.built_in.is_none() {
            let status = take(new, "status").unwrap_or_default();
            new.clone_from(old);
            return put(new, "status", status);
        }
        self.ignored_paths(write).iter().for_each(|path| keep(new, path));
        let differs = |new: &Value, path: &str| {
            let schema = names(path).fold(self.schema, |schema, name| schema.member(name));
            !schema.is_equivalent(get(new, path), get(old, path))
        };
        match (self.built_in_name(), write.subresource) {
            ("DaemonSet", _) => {
                set_template_generation(new, template_generation(old) + i64::from(differs(new, "spec.template")))
            }
            ("CustomResourceDefinition", "") => store_version(new),
            ("Namespace", _) => keep(new, "spec.finalizers"),
            ("PersistentVolume", "status") if get(new, "status.lastPhaseTransitionTime").is_null() => {
                keep(new, "status.lastPhaseTransitionTime")
            }
            ("Pod", "") if get(new, "spec.resources").is_null() => keep(new, "spec.resources"),
            ("Pod", "status") if get(new, "status.qosClass").is_null() => keep(new, "status.qosClass"),
            ("Service", "") => services::carry_over(new, old),
            _ => {}
        }
        let members = [&*new, old].map(|it| it.as_object().into_iter().flat_map(|members| members.keys()));
        let is_counted = |name: &&String| *name != "metadata" && (*name != "status" || !self.has_status);
        let is_respecified = (members.into_iter().flatten().filter(is_counted))
            .any(|name| !self.schema.member(name).is_equivalent(&new[name], &old[name]));
        let counts = match self.built_in_name() {
            _ if !write.subresource.is_empty() => false,
            "Deployment" => is_respecified || differs(new, "metadata.annotations"),
            "EndpointSlice" => is_respecified || differs(new, "metadata.labels"),
            "PriorityClass" => false,
            kind => is_respecified && (matches!(kind, "" | "CSIDriver") || is_among(kind, WITH_GENERATION)),
        };
        if counts {
            let generation = get(old, "metadata.generation").as_i64().unwrap_or(0);
            put(new, "metadata.generation", generation.saturating_add(1).into());
        }
    }

    /// A custom resource gets the default of its whole status when it is read back.
    fn default_status(&self, new: &mut Value) {
        if let Some(schema) = self.schema.custom().filter(|it| it.defaulted.iter().any(|name| name == "status")) {
            _ = super::custom::normalize(new, schema, true);
        }
    }
}

fn template_generation(set: &Value) -> i64 {
    text(&set["metadata"]["annotations"][TEMPLATE_GENERATION]).parse::<i32>().map_or(0, i64::from)
}

fn set_template_generation(set: &mut Value, generation: i64) {
    *["metadata", "annotations", TEMPLATE_GENERATION].into_iter().fold(set, member) = generation.to_string().into();
}

fn store_version(definition: &mut Value) {
    let mut stored = items(get(definition, "status.storedVersions")).to_vec();
    let current = items(get(definition, "spec.versions")).iter().find(|version| version["storage"] == true);
    if let Some(name) = current.map(|version| &version["name"]).filter(|name| !stored.contains(name)) {
        stored.push(name.clone());
        put(definition, "status.storedVersions", stored.into());
    }
}

fn generate_selector(job: &mut Value, shares_labels: bool) {
    if *get(job, "spec.manualSelector") == true {
        return;
    }
    let (name, uid) = (get(job, "metadata.name").clone(), get(job, "metadata.uid").clone());
    let mut labels = get(job, "spec.template.metadata.labels").clone();
    for (key, value) in [("job-name", &name), ("controller-uid", &uid)] {
        for key in [key.to_owned(), format!("batch.kubernetes.io/{key}")] {
            Some(member(&mut labels, &key)).filter(|it| it.is_null()).into_iter().for_each(|it| *it = value.clone());
        }
    }
    if shares_labels {
        put(job, "metadata.labels", labels.clone());
    }
    put(job, "spec.template.metadata.labels", labels);
    *["spec", "selector", "matchLabels", "batch.kubernetes.io/controller-uid"].into_iter().fold(job, member) = uid;
}

fn first_pod_status(spec: &Value, write: &Write) -> Value {
    let mut status = json!({"phase": "Pending", "qosClass": qos_class(spec)});
    if !items(&spec["schedulingGates"]).is_empty() {
        status["conditions"] = json!([{"type": "PodScheduled", "status": "False", "reason": "SchedulingGated",
            "message": "Scheduling is blocked due to non-empty scheduling gates",
            "lastProbeTime": null, "lastTransitionTime": write.time_value()}]);
    }
    status
}

/// The resources of the Pod as a whole decide, or else those of each container.
fn qos_class(spec: &Value) -> &'static str {
    let amounts = |resources: &Value| {
        let amount = |side: &str, name: &str| text(&resources[side][name]).parse().ok().filter(Quantity::is_positive);
        ["cpu", "memory"].map(|name| (amount("requests", name), amount("limits", name)))
    };
    let containers = items(&spec["containers"]).iter().chain(items(&spec["initContainers"]));
    let is_pod_level = ["requests", "limits"].iter().any(|side| !spec["resources"][side].is_null());
    let all: Vec<_> = match is_pod_level {
        true => amounts(&spec["resources"]).into(),
        false => containers.flat_map(|container| amounts(&container["resources"])).collect(),
    };
    match () {
        () if all.iter().all(|(request, limit)| request.is_none() && limit.is_none()) => "BestEffort",
        () if all.iter().all(|(request, limit)| limit.is_some() && request == limit) => "Guaranteed",
        () => "Burstable",
    }
}
