//! Containers, with their ports, probes and mounts.

use std::collections::HashSet;

use super::pods::Pod;
use super::{environment, resources, security};
use crate::cursor::At;
use crate::finding::Reason;
use crate::syntax::*;

const ONLY_SIDECARS: &str = "an init container can have this only with `restartPolicy: Always`";

pub(super) fn containers(pod: &Pod<'_>) {
    let (mut names, mut host_ports) = (HashSet::new(), HashSet::new());
    pod.spec.at("containers").needed("at least one container is required").each(|it| {
        container(it, pod, &mut names, &mut host_ports);
        probes_and_hooks(it, pod);
    });
    pod.spec.at("initContainers").each(|it| {
        container(it, pod, &mut names, &mut HashSet::new());
        if it.at("restartPolicy").text() == "Always" {
            return probes_and_hooks(it, pod);
        }
        it.each_of("lifecycle livenessProbe readinessProbe startupProbe", |it| it.forbidden(ONLY_SIDECARS));
        let policies = it.at("resizePolicy").items().map(|policy| policy.at("restartPolicy"));
        policies.for_each(|policy| _ = policy.invalid_if(policy.text() == "RestartContainer", ONLY_SIDECARS));
    });
}

type HostPort<'a> = (&'a str, &'a str, i64);

fn container<'a>(it: At<'a>, pod: &Pod<'a>, names: &mut HashSet<&'a str>, host_ports: &mut HashSet<HostPort<'a>>) {
    it.at("name").required().is(dns_label).unique_by(it.at("name").text(), names, Reason::Duplicate);
    it.at("image").required();
    it.at("imagePullPolicy").known();
    it.at("terminationMessagePolicy").known();
    it.at("ports").distinct("name").each(|port| {
        let (number, on_host) = (port.at("containerPort"), port.at("hostPort"));
        port.at("name").is(port_name);
        number.fails(number.int() == 0, Reason::Required, "a port number is required").port_number();
        let key = (port.at("protocol").known().text(), port.at("hostIP").text(), on_host.int());
        on_host.optional().port_number().unique_by(key, host_ports, Reason::Duplicate);
    });
    restarts(it, pod);
    mounts(it, pod);
    environment::environment(it, pod);
    resources::container(it.at("resources"), &pod.claims);
    it.at("securityContext").with(|context| security::container(context, pod.spec));
}

fn restarts<'a>(it: At<'a>, pod: &Pod<'a>) {
    it.at("restartPolicy").when(it.has("restartPolicyRules")).needed("is required with `restartPolicyRules`");
    it.at("restartPolicy").one_of("Always OnFailure Never");
    it.at("restartPolicyRules").max_items(20).each(|rule| {
        rule.at("action").or_empty().one_of("Restart RestartAllContainers");
        rule.at("exitCodes").required().with(|codes| {
            codes.at("operator").or_empty().one_of("In NotIn");
            codes.at("values").max_items(255);
        });
    });
    let (policies, mut seen) = (it.at("resizePolicy"), HashSet::new());
    policies.each(|policy| {
        let (resource, restart) =
            (policy.at("resourceName").named(policies), policy.at("restartPolicy").named(policies));
        policy.unique_by(resource.required().one_of("cpu memory").text(), &mut seen, Reason::Duplicate);
        let never = pod.spec.at("restartPolicy").text() == "Never" && restart.text() != "NotRequired";
        restart.required().one_of("NotRequired RestartContainer").invalid_if(never, "this Pod never restarts");
    });
}

fn probes_and_hooks<'a>(it: At<'a>, pod: &Pod<'a>) {
    it.each_of("lifecycle.postStart lifecycle.preStop", |hook| {
        hook.with(|it| handler(it, "exec httpGet tcpSocket sleep", pod))
    });
    for probe in it.all("livenessProbe readinessProbe startupProbe").filter(|probe| probe.exists()) {
        handler(probe, "exec httpGet tcpSocket grpc", pod);
        probe.not_below_zero("initialDelaySeconds timeoutSeconds periodSeconds successThreshold failureThreshold");
        probe.at("terminationGracePeriodSeconds").at_least(1);
    }
    it.each_of("livenessProbe.successThreshold startupProbe.successThreshold", |threshold| threshold.at_most(1));
    it.at("readinessProbe.terminationGracePeriodSeconds").unwanted("a readiness probe never ends a container");
}

fn handler<'a>(it: At<'a>, actions: &'static str, pod: &Pod<'a>) {
    match it.choice(actions, "handler") {
        Some(("exec", it)) => it.requires("command"),
        Some(("sleep", it)) => {
            let grace = pod.spec.at("terminationGracePeriodSeconds").int();
            let fits = (0..=grace).contains(&it.at("seconds").int());
            it.at("seconds").named(it).invalid_if(!fits, "must be from 0 to `terminationGracePeriodSeconds`")
        }
        Some((_, it)) => {
            let headers = it.at("httpHeaders");
            headers.each(|header| header.at("name").named(headers).is(header_name));
            it.at("scheme").known();
            it.at("port").or_zero().port_number_or_name()
        }
        None => it,
    };
}

fn mounts<'a>(it: At<'a>, pod: &Pod<'a>) {
    let (mounts, devices) = (it.at("volumeMounts"), it.at("volumeDevices"));
    let (device_names, device_paths) = (devices.texts("name"), devices.texts("devicePath"));
    let is_privileged = it.at("securityContext.privileged").is_true();
    mounts.distinct_for("mountPath", Reason::Invalid).each(|mount| {
        let (name, path) = (mount.at("name"), mount.at("mountPath"));
        volume_name(name, pod).invalid_if(device_names.contains(name.text()), "this volume is also a device");
        path.required().invalid_if(device_paths.contains(path.text()), "a device has this path");
        mount.at("subPathExpr").when(mount.has("subPath")).unwanted("cannot be set with `subPath`");

        let mount = mount.named(mounts).each_of("subPath subPathExpr", |path| path.is(relative_path));
        let propagation = mount.at("mountPropagation").known();
        let is_both_ways = propagation.text() == "Bidirectional";
        propagation.when(is_both_ways && !is_privileged).forbidden("`Bidirectional` needs a privileged container");
        let recursive = mount.at("recursiveReadOnly").one_of("Disabled IfPossible Enabled");
        let is_plain = mount.at("readOnly").is_true() && matches!(propagation.text(), "" | "None");
        recursive.when(recursive.text() != "Disabled" && !is_plain).forbidden("needs `readOnly`, and no propagation");
    });
    devices.distinct_for("name", Reason::Invalid).distinct_for("devicePath", Reason::Invalid).each(|device| {
        let is_claim =
            matches!(pod.volumes.get(device.at("name").text()), Some(&("persistentVolumeClaim" | "ephemeral")));
        volume_name(device.at("name"), pod).invalid_if(!is_claim, "only a claim can be a block device");
        device.at("devicePath").required().is(no_backsteps);
    });
    devices.when(*pod.spec.at("hostUsers").value == false).forbidden("cannot be set with `hostUsers: false`");
}

pub(super) fn volume_name<'a>(it: At<'a>, pod: &Pod<'a>) -> At<'a> {
    it.required().fails(!pod.volumes.contains_key(it.text()), Reason::NotFound, "the Pod has no volume of this name")
}
