//! What a claim and a volume may change.

use crate::cursor::At;
use crate::finding::Reason;
use crate::rules::UNKNOWN_PHASE;

const CLASS_ANNOTATION: &str = "volume.beta.kubernetes.io/storage-class";
const SIZE: &str = "resources.requests.storage";

pub(super) fn claim(claim: At<'_>) {
    let (it, status) = (claim.at("spec"), claim.at("status").before());
    let (class, annotation) = (it.at("storageClassName"), claim.at("metadata.annotations").entry(CLASS_ANNOTATION));
    let old_annotation = annotation.before();
    let gains_class = !class.before().exists() && (!old_annotation.exists() || old_annotation.value == class.value);
    let moves_class = gains_class && class.exists() && !annotation.exists();
    annotation.invalid_if(!moves_class && annotation.text() != old_annotation.text(), "cannot be changed");
    let phase = status.at("phase");
    let free = [
        ("volumeName", !it.at("volumeName").before().is_set()),
        ("storageClassName", gains_class),
        (SIZE, phase.text() == "Bound" || phase.text() == UNKNOWN_PHASE),
        ("volumeAttributesClassName", phase.text() == "Bound" || phase.text() == UNKNOWN_PHASE),
    ];
    let free = Vec::from_iter(free.iter().filter(|(_, is_free)| *is_free).map(|(path, _)| *path)).join(" ");
    let message = "a claim can change only its size and `volumeAttributesClassName`, once it is bound";
    it.fails(it.is_changed_besides(&free), Reason::Forbidden, message);
    let size = it.at(SIZE);
    for field in [size, it.at("volumeAttributesClassName")].into_iter().filter(|it| it.is_changed()) {
        field.when(phase.text() == UNKNOWN_PHASE).depends_on_cluster("whether the claim is bound");
    }
    size.when(phase.text() == "Bound" && size.is_changed()).depends_on_cluster("whether its class allows resizing");
    let is_below =
        size.quantity() < size.before().quantity() && size.quantity() <= status.at("capacity.storage").quantity();
    size.fails(is_below, Reason::Forbidden, "must stay above `status.capacity`");
    let attributes = it.at("volumeAttributesClassName");
    let is_dropped =
        attributes.is_changed() && !attributes.is_set() && status.at("currentVolumeAttributesClassName").exists();
    attributes.fails(is_dropped, Reason::Forbidden, "cannot be removed once it is in effect");
}

pub(super) fn volume(volume: At<'_>) {
    let it = volume.at("spec");
    let mut free =
        "capacity accessModes claimRef persistentVolumeReclaimPolicy storageClassName mountOptions volumeMode \
        nodeAffinity volumeAttributesClassName"
            .to_owned();
    if !it.at("csi.controllerExpandSecretRef").before().exists() {
        free += " csi.controllerExpandSecretRef";
    }
    let source = it.named(it.at("persistentvolumesource"));
    source.fails(it.is_changed_besides(&free), Reason::Forbidden, "the source of a volume cannot be changed");
    it.at("volumeMode").named(volume.at("volumeMode")).immutable();
    // The beta labels of a zone or a region may be replaced by their successors.
    let affinity = it.at("nodeAffinity").named(volume.at("nodeAffinity")).once_set();
    let current = |it: At<'_>| {
        let text = it.value.to_string().replace("failure-domain.beta.kubernetes.io/", "topology.kubernetes.io/");
        text.replace("beta.kubernetes.io/instance-type", "node.kubernetes.io/instance-type")
            .replace("beta.kubernetes.io/", "kubernetes.io/")
    };
    affinity.when(current(affinity) != current(affinity.before())).immutable();
    let attributes = it.at("volumeAttributesClassName");
    attributes.fails(attributes.before().exists() && !attributes.exists(), Reason::Forbidden, "cannot be removed");
}
