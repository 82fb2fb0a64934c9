//! Strings that Kubernetes itself puts in most objects and that are too long to be inline.
//! A decoder points at these instead of copying them.

const TEXTS: &[&str] = &[
    "/dev/termination-log",
    "/var/run/secrets/kubernetes.io/serviceaccount",
    "app.kubernetes.io/component",
    "app.kubernetes.io/instance",
    "app.kubernetes.io/managed-by",
    "app.kubernetes.io/name",
    "app.kubernetes.io/part-of",
    "app.kubernetes.io/version",
    "apps.kubernetes.io/pod-index",
    "batch.kubernetes.io/controller-uid",
    "batch.kubernetes.io/job-name",
    "controller-revision-hash",
    "default-scheduler",
    "deployment.kubernetes.io/revision",
    "kube-controller-manager",
    "kube-root-ca.crt",
    "kubectl-client-side-apply",
    "kubectl.kubernetes.io/last-applied-configuration",
    "kubectl.kubernetes.io/restartedAt",
    "kubernetes.io/arch",
    "kubernetes.io/hostname",
    "kubernetes.io/metadata.name",
    "kubernetes.io/os",
    "kubernetes.io/service-name",
    "metadata.namespace",
    "node.kubernetes.io/disk-pressure",
    "node.kubernetes.io/instance-type",
    "node.kubernetes.io/memory-pressure",
    "node.kubernetes.io/not-ready",
    "node.kubernetes.io/pid-pressure",
    "node.kubernetes.io/unreachable",
    "node.kubernetes.io/unschedulable",
    "pod-template-hash",
    "PodReadyToStartContainers",
    "PreemptLowerPriority",
    "statefulset.kubernetes.io/pod-name",
    "topology.kubernetes.io/region",
    "topology.kubernetes.io/zone",
];

const SLOTS: usize = 256;

/// Open addressing: each slot is a position in `TEXTS`, or past its end when free.
static INDEX: [u8; SLOTS] = {
    let mut index = [u8::MAX; SLOTS];
    let mut position = 0;
    while position < TEXTS.len() {
        let mut slot = first_slot(TEXTS[position].as_bytes());
        while index[slot] != u8::MAX {
            slot = (slot + 1) % SLOTS;
        }
        index[slot] = position as u8;
        position += 1;
    }
    index
};

const fn first_slot(text: &[u8]) -> usize {
    match text {
        [first, .., last] => (text.len() * 31 + *first as usize * 7 + *last as usize) % SLOTS,
        _ => 0,
    }
}

#[inline(always)]
pub(super) fn find(text: &str) -> Option<&'static str> {
    let mut slot = first_slot(text.as_bytes());
    loop {
        let candidate = *TEXTS.get(usize::from(INDEX[slot]))?;
        let (left, right) = (candidate.as_bytes(), text.as_bytes());
        // Comparing a window from each end settles most of them without a call.
        if left.len() == right.len()
            && (left.first_chunk::<16>(), left.last_chunk::<16>()) == (right.first_chunk(), right.last_chunk())
            && (left.len() <= 32 || left == right)
        {
            return Some(candidate);
        }
        slot = (slot + 1) % SLOTS;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_text_is_found_and_too_long_to_be_inline() {
        for text in TEXTS {
            assert_eq!(find(text), Some(*text));
            assert!(text.len() > crate::string::INLINE_CAPACITY, "{text}");
        }
        assert_eq!(find("app.kubernetes.io/instancE"), None);
    }
}
