//! Strings that Kubernetes itself puts in most objects and that are too long to be inline.
//! A decoder points at these instead of copying them. [`find`] compares up to 48 bytes.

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

/// Makes [`slot`] differ for all the texts. It is the first that does, counting through odd numbers.
const MULTIPLIER: u64 = {
    let mut multiplier = 1_u64;
    while index(multiplier).is_none() {
        multiplier = multiplier.wrapping_add(0x3c6e_f372_fe94_f82a);
    }
    multiplier
};

/// Each slot is a position in `TEXTS`, or past its end when free.
static INDEX: [u8; 256] = index(MULTIPLIER).unwrap();

const fn index(multiplier: u64) -> Option<[u8; 256]> {
    let (mut index, mut position) = ([u8::MAX; 256], 0);
    while position < TEXTS.len() {
        let slot = slot(TEXTS[position].as_bytes(), multiplier);
        if index[slot] != u8::MAX {
            return None;
        }
        index[slot] = position as u8;
        position += 1;
    }
    Some(index)
}

#[inline(always)]
const fn slot(text: &[u8], multiplier: u64) -> usize {
    let Some(last) = text.last_chunk() else { return 0 };
    ((u64::from_le_bytes(*last) ^ text.len() as u64).wrapping_mul(multiplier) >> 56) as usize
}

#[inline(always)]
pub(super) fn find(text: &[u8]) -> Option<&'static str> {
    let candidate = *TEXTS.get(usize::from(INDEX[slot(text, MULTIPLIER)]))?;
    let known = candidate.as_bytes();
    // Windows of a fixed size need no call to `memcmp`.
    let is_equal = known.len() == text.len()
        && known.last_chunk::<16>() == text.last_chunk()
        && match text.len() {
            ..=32 => known.first_chunk::<16>() == text.first_chunk(),
            _ => known.first_chunk::<32>() == text.first_chunk(),
        };
    is_equal.then_some(candidate)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_text_is_found_and_no_neighbour_of_it() {
        for text in TEXTS {
            assert_eq!(find(text.as_bytes()), Some(*text));
            assert!((16..=48).contains(&text.len()), "{text}");
            for at in 0..text.len() {
                let mut changed = text.as_bytes().to_vec();
                changed[at] = b'#';
                assert_eq!(find(&changed), None);
            }
        }
    }
}
