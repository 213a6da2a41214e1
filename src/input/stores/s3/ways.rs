//! The ways to get keys that one of S3A's lists of providers allows, in its order.

use crate::input::stores::given::class_name;

#[derive(Clone, Debug, PartialEq)]
pub enum Way {
    Anonymous,
    /// `fs.s3a.access.key` and its kin.
    Settings,
    /// The same, but only with a session token.
    SessionOfSettings,
    Variables,
    WebIdentity,
    Profile,
    /// The container, or else the machine.
    Instance,
    AssumedRole,
    /// A class that only the JVM can run.
    Unknown(String),
}

/// Where no list is given.
pub const ALL: [Way; 5] = [
    Way::Settings,
    Way::Variables,
    Way::WebIdentity,
    Way::Profile,
    Way::Instance,
];

/// The list in Hadoop's `core-default.xml`. It is nobody's choice, and so does not rule out a profile.
const HADOOPS_DEFAULT: [Way; 4] = [
    Way::SessionOfSettings,
    Way::Settings,
    Way::Variables,
    Way::Instance,
];

pub fn of_list(classes: Option<&str>) -> Vec<Way> {
    let classes = classes.unwrap_or_default().split(',').map(str::trim);
    let classes = classes.filter(|class| !class.is_empty());
    let ways: Vec<Way> = classes.flat_map(of_class).collect();
    if ways.is_empty() || ways == HADOOPS_DEFAULT {
        return ALL.into();
    }
    ways
}

/// S3A's own classes, and those of both versions of AWS's SDK for Java.
fn of_class(class: &str) -> Vec<Way> {
    vec![match class_name(class) {
        "AnonymousAWSCredentialsProvider" | "AnonymousCredentialsProvider" => Way::Anonymous,
        "SimpleAWSCredentialsProvider" => Way::Settings,
        "TemporaryAWSCredentialsProvider" => Way::SessionOfSettings,
        "EnvironmentVariableCredentialsProvider" => Way::Variables,
        "WebIdentityTokenCredentialsProvider" | "WebIdentityTokenFileCredentialsProvider" => {
            Way::WebIdentity
        }
        "ProfileAWSCredentialsProvider" | "ProfileCredentialsProvider" => Way::Profile,
        "ContainerCredentialsProvider"
        | "EC2ContainerCredentialsProviderWrapper"
        | "IAMInstanceCredentialsProvider"
        | "InstanceProfileCredentialsProvider" => Way::Instance,
        "AssumedRoleCredentialProvider" => Way::AssumedRole,
        "DefaultAWSCredentialsProviderChain" | "DefaultCredentialsProvider" => {
            return ALL
                .into_iter()
                .filter(|way| *way != Way::Settings)
                .collect();
        }
        _ => Way::Unknown(class.to_owned()),
    }]
}
