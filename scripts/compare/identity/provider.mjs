// An OpenID provider on loopback, at which any name signs in with any password. Arguments: its port, and the redirect address.
import Provider from "oidc-provider";

const [port, redirect] = process.argv.slice(2);
const provider = new Provider(`http://127.0.0.1:${port}`, {
  clients: [{
    client_id: "manifestry",
    client_secret: "shared-with-the-server",
    redirect_uris: [redirect],
    grant_types: ["authorization_code", "refresh_token"],
  }],
  claims: { email: ["email", "email_verified"], groups: ["groups"] },
  conformIdTokenClaims: false,
  issueRefreshToken: () => true,
  // Short, so that the client has to renew its session.
  ttl: { IdToken: 8 },
  findAccount: (_, name) => ({
    accountId: name,
    claims: () => ({ sub: name, email: `${name}@example.com`, email_verified: name !== "unverified", groups: ["platform"] }),
  }),
});
provider.listen(port, "127.0.0.1");
