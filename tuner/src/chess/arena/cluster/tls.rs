//! TLS with certificates of the user's own making.

use std::path::Path;
use std::sync::Arc;

use async_nats::rustls::client::danger::{
    HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier,
};
use async_nats::rustls::client::{WebPkiServerVerifier, verify_server_name};
use async_nats::rustls::pki_types::pem::PemObject;
use async_nats::rustls::pki_types::{CertificateDer, PrivateKeyDer, ServerName, UnixTime};
use async_nats::rustls::server::ParsedCertificate;
use async_nats::rustls::{
    self, CertificateError, ClientConfig, DigitallySignedStruct, RootCertStore, SignatureScheme,
};

use crate::base::error::{Error, Result};

/// Trusts what is in the file `authority`, and shows the `client`'s certificate and key.
pub(super) fn config(authority: &Path, client: Option<(&Path, &Path)>) -> Result<ClientConfig> {
    let (trusted, mut roots) = (certificates(authority)?, RootCertStore::empty());
    roots.add_parsable_certificates(trusted.iter().cloned());
    #[allow(
        deprecated,
        reason = "the client uses `ring` too, which needs no CMake"
    )]
    let provider = Arc::new(rustls::crypto::ring::default_provider());
    let usual =
        WebPkiServerVerifier::builder_with_provider(roots.into(), Arc::clone(&provider)).build();
    let usual = usual.map_err(|cause| Error::in_file(authority, cause))?;
    let verifier = Arc::new(Verifier { usual, trusted });
    let builder =
        ClientConfig::builder_with_provider(provider).with_safe_default_protocol_versions();
    let builder =
        (builder.map_err(Error::failure)?.dangerous()).with_custom_certificate_verifier(verifier);
    let Some((certificate, key_file)) = client else {
        return Ok(builder.with_no_client_auth());
    };
    // The parser's own message might quote the key.
    let key = PrivateKeyDer::from_pem_file(key_file)
        .map_err(|_| Error::in_file(key_file, "there is no private key in PEM form here"))?;
    (builder.with_client_auth_cert(certificates(certificate)?, key))
        .map_err(|cause| Error::in_file(key_file, cause))
}

fn certificates(path: &Path) -> Result<Vec<CertificateDer<'static>>> {
    let read = CertificateDer::pem_file_iter(path).and_then(Iterator::collect::<Result<Vec<_>, _>>);
    (read.ok().filter(|all| !all.is_empty()))
        .ok_or_else(|| Error::in_file(path, "there is no certificate in PEM form here"))
}

/// The usual checks, which refuse an authority's certificate as a server's. `openssl req -x509`
/// makes just such a one, so it passes here if it is itself among the trusted.
#[derive(Debug)]
struct Verifier {
    usual: Arc<WebPkiServerVerifier>,
    trusted: Vec<CertificateDer<'static>>,
}

impl ServerCertVerifier for Verifier {
    fn verify_server_cert(
        &self,
        shown: &CertificateDer<'_>,
        chain: &[CertificateDer<'_>],
        name: &ServerName<'_>,
        ocsp: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, rustls::Error> {
        match self.usual.verify_server_cert(shown, chain, name, ocsp, now) {
            // Its dates are checked before its being an authority, and have errors of their own.
            Err(rustls::Error::InvalidCertificate(CertificateError::Other(_)))
                if self.trusted.iter().any(|one| one == shown) =>
            {
                verify_server_name(&ParsedCertificate::try_from(shown)?, name)?;
                Ok(ServerCertVerified::assertion())
            }
            outcome => outcome,
        }
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        shown: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        self.usual.verify_tls12_signature(message, shown, signature)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        shown: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        self.usual.verify_tls13_signature(message, shown, signature)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.usual.supported_verify_schemes()
    }
}
