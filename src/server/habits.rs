//! The ways in which kinds differ in the requests that they take.

use serde_json::Value;

use super::kind::KindSchema;
use super::prepare::is_among;
use super::stored::get;

const CREATED_BY_REPLACE: &str =
    "ClusterRole ClusterRoleBinding Endpoints Event Lease LimitRange Role RoleBinding RuntimeClass Service";
const NEEDS_VERSION: &str = "APIService CSIDriver CSINode CSIStorageCapacity ClusterTrustBundle CustomResourceDefinition \
    DeviceTaintRule Lease MutatingAdmissionPolicy MutatingAdmissionPolicyBinding MutatingWebhookConfiguration \
    PodCertificateRequest PodDisruptionBudget RuntimeClass StorageVersionMigration ValidatingAdmissionPolicy \
    ValidatingAdmissionPolicyBinding ValidatingWebhookConfiguration VolumeAttachment";
const GIVEN_WHEN_DELETED: &str = "CSIDriver CSINode DeviceClass Namespace PersistentVolume PersistentVolumeClaim Pod PodTemplate \
    ResourceClaim ResourceClaimTemplate ResourceQuota ResourceSlice Service ServiceAccount StorageClass VolumeAttachment \
    VolumeAttributesClass";
const IN_CATEGORY_ALL: &str =
    "CronJob DaemonSet Deployment HorizontalPodAutoscaler Job Pod ReplicaSet ReplicationController Service StatefulSet";

/// What a field selector can name. After a `=` comes the path, where that is not the name.
const SELECTABLE: [(&str, &str, &str); 13] = [
    ("batch/v1", "Job", "status.successful=status.succeeded"),
    ("certificates.k8s.io/v1", "CertificateSigningRequest", "spec.signerName"),
    ("certificates.k8s.io/v1", "ClusterTrustBundle", "spec.signerName"),
    ("certificates.k8s.io/v1", "PodCertificateRequest", "spec.signerName spec.podName spec.nodeName"),
    (
        "events.k8s.io/v1",
        "Event",
        "reason type reportingController regarding.kind regarding.namespace regarding.name regarding.uid \
        regarding.apiVersion regarding.resourceVersion regarding.fieldPath",
    ),
    ("resource.k8s.io/v1", "ResourceSlice", "spec.nodeName spec.driver spec.pool.name"),
    (
        "v1",
        "Event",
        "reason type reportingComponent source=source.component involvedObject.kind involvedObject.namespace \
        involvedObject.name involvedObject.uid involvedObject.apiVersion involvedObject.resourceVersion involvedObject.fieldPath",
    ),
    ("v1", "Namespace", "status.phase"),
    ("v1", "Node", "spec.unschedulable"),
    (
        "v1",
        "Pod",
        "spec.nodeName spec.restartPolicy spec.schedulerName spec.serviceAccountName spec.hostNetwork status.phase \
        status.podIP status.nominatedNodeName",
    ),
    ("v1", "ReplicationController", "status.replicas"),
    ("v1", "Secret", "type"),
    ("v1", "Service", "spec.clusterIP spec.type"),
];

impl KindSchema<'_> {
    /// Whether a server stores its objects. A review, for one, is only answered.
    pub fn is_stored(&self) -> bool {
        let name = self.built_in_name();
        self.plural.is_some()
            && !name.ends_with("Review")
            && !matches!(name, "Binding" | "ComponentStatus" | "NodeMetrics" | "PodMetrics")
    }

    /// The group under which they are stored. The two groups that have Events share them.
    pub fn storage_group(&self) -> &str {
        if self.built_in_name() == "Event" { "" } else { crate::schema::ApiVersion::new(self.api_version).group }
    }

    /// Whether a replace creates an object that is not there.
    pub fn is_created_by_replace(&self) -> bool {
        is_among(self.built_in_name(), CREATED_BY_REPLACE)
    }

    /// Whether a replace must give the `resourceVersion`.
    pub fn needs_version_to_replace(&self) -> bool {
        self.is_custom() || is_among(self.built_in_name(), NEEDS_VERSION)
    }

    /// Whether the reply to a delete is the object, and not a Status.
    pub fn is_given_when_deleted(&self) -> bool {
        is_among(self.built_in_name(), GIVEN_WHEN_DELETED)
    }

    /// Whether `kubectl get all` lists this built-in kind.
    pub fn is_in_category_all(&self) -> bool {
        is_among(self.built_in_name(), IN_CATEGORY_ALL)
    }

    /// What a field selector compares under this name, or `None` if the kind cannot be selected by it.
    ///
    /// ```
    /// let schemas = k8s_types::server::Schemas::new();
    /// let (pods, pod) = (schemas.find("v1", "Pod").unwrap(), serde_json::json!({"spec": {"nodeName": "a"}}));
    /// assert_eq!(pods.selectable_field(&pod, "spec.nodeName").unwrap(), "a");
    /// assert_eq!(pods.selectable_field(&pod, "spec.hostNetwork").unwrap(), "false");
    /// assert_eq!(pods.selectable_field(&pod, "spec.priority"), None);
    /// ```
    pub fn selectable_field(&self, object: &Value, name: &str) -> Option<String> {
        let row = SELECTABLE.iter().find(|row| (row.0, row.1) == (self.api_version, self.built_in_name()));
        let own =
            row.into_iter().flat_map(|row| row.2.split_whitespace()).chain(self.selectable.iter().map(String::as_str));
        let mut all =
            own.chain(["metadata.name", "metadata.namespace"]).map(|it| it.split_once('=').unwrap_or((it, it)));
        let (_, path) = all.find(|(known, _)| *known == name)?;
        let (outer, last) = path.rsplit_once('.').unwrap_or(("", path));
        let field = super::stored::names(outer).fold(self.schema, |schema, name| schema.member(name)).field_info(last);
        let zero = field.and_then(crate::patch::structured::zero).unwrap_or_default();
        Some(match Some(get(object, path)).filter(|it| !it.is_null()).unwrap_or(&zero) {
            Value::Null => String::new(),
            Value::String(text) => text.clone(),
            other => other.to_string(),
        })
    }
}
