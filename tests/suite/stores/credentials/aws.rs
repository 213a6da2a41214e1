//! S3's keys.

use serde_json::json;

use crate::stores::session::Session;
use crate::support::cloud::{Fault, MockStore, Received, Reply, SECRET};

const LATER: &str = "2100-01-01T00:00:00Z";
const ROLE: &str = "arn:aws:iam::000000000000:role/reader";
/// The SHA-1 of the session's name, `work`.
const SSO_CACHE: &str = ".aws/sso/cache/e274eeff768c6396088ec6eb091f4bf4d47ab1e0.json";

/// The id of the keys that it gives says how they were asked for.
fn issue(request: &Received) -> Reply {
    let action = request.parameter("Action");
    let of_machine = |id: &str| json!({"Code": "Success", "AccessKeyId": id, "SecretAccessKey": SECRET, "Token": SECRET, "Expiration": LATER});
    let body = match request.path.as_str() {
        "/" => format!(
            "<{action}Response><{action}Result><Credentials><AccessKeyId>ASIA0000{action}</AccessKeyId>\
             <SecretAccessKey>{SECRET}</SecretAccessKey><SessionToken>{SECRET}</SessionToken>\
             <Expiration>{LATER}</Expiration></Credentials></{action}Result></{action}Response>"
        ),
        "/federation/credentials" => json!({"roleCredentials": {
            "accessKeyId": "sso", "secretAccessKey": SECRET, "sessionToken": SECRET, "expiration": 4_102_444_800_000_i64
        }})
        .to_string(),
        "/token" => json!({"accessToken": "refreshed", "expiresIn": 3600}).to_string(),
        "/container" => of_machine("container").to_string(),
        _ => return Reply::new(404, ""),
    };
    Reply::new(200, body)
}

fn session() -> Session {
    Session::new(MockStore::s3(), issue)
}

fn key_id(request: &Received) -> &str {
    let (_, credential) = request.header("authorization").split_once('=').unwrap();
    let id = credential.split('/').next().unwrap();
    id.trim_start_matches("ASIA0000")
}

#[test]
fn a_buckets_keys_outrank_the_settings_the_environment_and_the_profile() {
    let mut session = session();
    let profile = "[default]\naws_access_key_id = profile\naws_secret_access_key = $SECRET";
    session.write(".aws/credentials", profile);
    assert_eq!(key_id(&session.plans("")), "profile");
    session.set("AWS_ACCESS_KEY_ID", "variable");
    session.fails("", "without AWS_SECRET_ACCESS_KEY");
    session.set("AWS_SECRET_ACCESS_KEY", "$SECRET");
    assert_eq!(key_id(&session.plans("")), "variable");

    session.set("TOKEN", "of the session");
    let mut flags = "$KEY.s3a.access.key=general $KEY.s3a.secret.key=$SECRET $KEY.s3a.bucket.other.access.key=other \
        $KEY.s3a.session.token=${env.TOKEN}".to_owned();
    let request = session.plans(&flags);
    assert_eq!(key_id(&request), "general");
    assert_eq!(request.header("x-amz-security-token"), "of the session");
    flags += " $KEY.s3a.bucket.lake.access.key=bucket";
    assert_eq!(key_id(&session.plans(&flags)), "bucket");
}

#[test]
fn a_profile_gives_its_region_and_its_endpoint_for_s3() {
    let mut session = session();
    let url = session.variables.remove("AWS_ENDPOINT_URL").unwrap();
    let config = format!(
        "[profile work]\nregion = eu-west-1\nendpoint_url = $ISSUER\nservices = own\n\
         aws_access_key_id = work\naws_secret_access_key = $SECRET\n\
         [profile empty]\nendpoint_url = $ISSUER\n[services own]\ns3 =\n  endpoint_url = {url}\n"
    );
    session.write(".aws/config", &config);
    session.set("AWS_PROFILE", "work");
    assert!(
        session
            .plans("")
            .header("authorization")
            .contains("/eu-west-1/s3/")
    );
    session.set("AWS_PROFILE", "empty");
    session.fails(
        "",
        "the AWS profile empty does not exist, or gives no credentials",
    );
}

#[test]
fn roles_are_assumed_by_a_profile_by_s3a_and_by_web_identity() {
    let mut session = session();
    let config = format!(
        "[default]\nrole_arn = {ROLE}\nsource_profile = base\n\
         [profile base]\naws_access_key_id = base\naws_secret_access_key = $SECRET"
    );
    session.write(".aws/config", &config);
    assert_eq!(key_id(&session.plans("")), "AssumeRole");
    assert_eq!(key_id(&session.issuer.received()[0]), "base");

    let flags = format!(
        "$KEY.s3a.access.key=own $KEY.s3a.secret.key=$SECRET $KEY.s3a.assumed.role.arn={ROLE} \
         $KEY.s3a.aws.credentials.provider=org.apache.hadoop.fs.s3a.auth.AssumedRoleCredentialProvider"
    );
    assert_eq!(key_id(&session.plans(&flags)), "AssumeRole");
    let asked = session.issuer.received().pop().unwrap();
    assert_eq!((key_id(&asked), asked.parameter("RoleArn")), ("own", ROLE));

    session.write("token", "$SECRET");
    session.set("AWS_WEB_IDENTITY_TOKEN_FILE", "$HOME/token");
    session.set("AWS_ROLE_ARN", ROLE);
    assert_eq!(key_id(&session.plans("")), "AssumeRoleWithWebIdentity");
    let echo = format!(
        "<ErrorResponse><Error><Code>AccessDenied</Code><Message>{SECRET}</Message></Error></ErrorResponse>"
    );
    session
        .issuer
        .keep_failing(Fault::Reply(Reply::new(403, echo)));
    session.fails("", "answered 403 AccessDenied: REDACTED");
}

#[test]
fn sso_uses_the_login_and_refreshes_it() {
    let session = session();
    let config = "[default]\nsso_session = work\nsso_account_id = 000000000000\nsso_role_name = reader\n\
        [sso-session work]\nsso_region = eu-west-1\nsso_start_url = $ISSUER/start";
    session.write(".aws/config", config);
    session.fails("", "aws sso login");
    for (ends, sent) in [(LATER, SECRET), ("2020-01-01T00:00:00Z", "refreshed")] {
        let login = json!({
            "accessToken": SECRET, "expiresAt": ends, "refreshToken": SECRET,
            "clientId": "cli", "clientSecret": SECRET, "registrationExpiresAt": LATER
        });
        session.write(SSO_CACHE, &login.to_string());
        assert_eq!(key_id(&session.plans("")), "sso");
        let asked = session.issuer.received().pop().unwrap();
        assert_eq!(asked.header("x-amz-sso_bearer_token"), sent);
    }
}

#[test]
fn a_process_is_kept_from_the_metadata_address_and_asked_again_when_its_keys_end() {
    let mut session = session();
    session.set("AWS_CONTAINER_CREDENTIALS_FULL_URI", "$ISSUER/container");
    session.write(".aws/config", "[default]\ncredential_process = keys");
    let script = r#"read runs < runs; echo "x$runs" > runs
        id="$runs-${AWS_CONTAINER_CREDENTIALS_FULL_URI:+container}"
        echo "{\"Version\": 1, \"AccessKeyId\": \"$id\", \"SecretAccessKey\": \"$SECRET\"}""#;
    session.program("keys", script);
    session.write("runs", "x\n");
    let ended = Reply::new(400, "<Error><Code>ExpiredToken</Code></Error>");
    session.store.server.inject([Fault::Reply(ended)]);
    assert_eq!(key_id(&session.plans("")), "xx-");
    assert_eq!(
        key_id(&session.plans("--instance-credentials")),
        "xxx-container"
    );
    session.program("keys", "echo $SECRET; echo $SECRET >&2; exit 3");
    session.fails("", "exit status: 3");
}

#[test]
fn the_machine_and_the_container_are_asked_only_with_the_flag() {
    let mut session = session();
    // Every session turns the machine's address off, as a user can.
    session.fails(
        "--instance-credentials",
        "this machine gives no credentials",
    );
    session.set("AWS_CONTAINER_CREDENTIALS_FULL_URI", "$ISSUER/container");
    assert_eq!(
        key_id(&session.plans("--instance-credentials")),
        "container"
    );

    for source in ["Ec2InstanceMetadata", "EcsContainer"] {
        let config = format!(
            "[default]\nrole_arn = {ROLE}\ncredential_source = {source}\n\
             [profile further]\nrole_arn = {ROLE}\nsource_profile = default"
        );
        session.write(".aws/config", &config);
        let asked_before = session.issuer.requests();
        session.set("AWS_PROFILE", "default");
        session.fails("", "Allow that with --instance-credentials");
        session.set("AWS_PROFILE", "further");
        session.fails("", source);
        assert_eq!(session.issuer.requests(), asked_before);
    }
    assert_eq!(
        key_id(&session.plans("--instance-credentials")),
        "AssumeRole"
    );
}

#[test]
fn profiles_are_read_as_the_cli_reads_them() {
    let mut session = session();
    let keys = |name: &str| {
        format!("[{name}]\n  aws_access_key_id = {name}\n  aws_secret_access_key = $SECRET\n")
    };
    session.write(".aws/credentials", &(keys("default") + &keys("lake")));
    session.write(
        ".aws/config",
        "[default]\n    region = eu-west-1\n    output = json\n",
    );
    assert!(
        session
            .plans("")
            .header("authorization")
            .contains("/eu-west-1/s3/")
    );
    session.set("AWS_DEFAULT_PROFILE", "lake");
    assert_eq!(key_id(&session.plans("")), "lake");
    assert_eq!(
        key_id(&session.plans("$KEY.s3a.auth.profile.name=default")),
        "default"
    );

    let own_source = format!("[profile lake]\nrole_arn = {ROLE}\nsource_profile = lake\n");
    session.write(".aws/config", &own_source);
    assert_eq!(key_id(&session.plans("")), "AssumeRole");
    assert_eq!(key_id(&session.issuer.received()[0]), "lake");
    session.write(".aws/config", &(own_source + "mfa_serial = device"));
    session.fails("", "needs an MFA code");
}

#[test]
fn a_process_keeps_its_quotes() {
    let session = session();
    session.program(
        "keys",
        r#"echo "{\"Version\": 1, \"AccessKeyId\": \"$1\", \"SecretAccessKey\": \"x\"}""#,
    );
    for (command, id) in [
        ("sh -c 'keys single'", "single"),
        (r#"sh -c "true ; keys double""#, "double"),
        ("keys 'a #b'", "a #b"),
    ] {
        session.write(
            ".aws/config",
            &format!("[default]\ncredential_process = {command}"),
        );
        assert_eq!(key_id(&session.plans("")), id);
    }
}

#[test]
fn the_keys_of_aws_login_are_used() {
    let session = session();
    session.write(".aws/config", "[default]\nlogin_session = abc");
    let login = json!({
        "accessToken": {"accessKeyId": "login", "secretAccessKey": SECRET, "sessionToken": SECRET, "accountId": "0", "expiresAt": LATER},
        "refreshToken": SECRET, "dpopKey": SECRET, "clientId": "cli"
    });
    let sha256_of_abc = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";
    session.write(
        &format!(".aws/login/cache/{sha256_of_abc}.json"),
        &login.to_string(),
    );
    assert_eq!(key_id(&session.plans("")), "login");
}

#[test]
fn s3as_list_of_providers_is_followed_in_its_order() {
    let mut session = session();
    let profile = "[default]\naws_access_key_id = profile\naws_secret_access_key = $SECRET";
    session.write(".aws/credentials", profile);
    let list = |classes: &str| format!("$KEY.s3a.aws.credentials.provider={classes}");
    let of_hadoop = "a.TemporaryAWSCredentialsProvider,a.SimpleAWSCredentialsProvider,\
        a.EnvironmentVariableCredentialsProvider,a.IAMInstanceCredentialsProvider";
    assert_eq!(key_id(&session.plans(&list(of_hadoop))), "profile");

    session.set("AWS_ACCESS_KEY_ID", "variable");
    session.set("AWS_SECRET_ACCESS_KEY", "$SECRET");
    for (classes, id) in [
        (
            "a.SimpleAWSCredentialsProvider,a.ProfileCredentialsProvider,com.example.Own",
            "profile",
        ),
        ("a.DefaultAWSCredentialsProviderChain", "variable"),
        ("", "variable"),
    ] {
        assert_eq!(key_id(&session.plans(&list(classes))), id);
    }
    let last_resort = list("a.SimpleAWSCredentialsProvider,a.AnonymousAWSCredentialsProvider");
    assert_eq!(session.plans(&last_resort).header("authorization"), "");
    session.fails(&list("com.example.Own"), "names com.example.Own");
    session.fails(
        &list("a.InstanceProfileCredentialsProvider"),
        "or --instance-credentials",
    );
}
