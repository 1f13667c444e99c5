"""Made-up credentials in the forms that people paste. They are put together at run time, so that no scanner
takes this file for a leak. `«...»` marks the secret, and `{a20}` stands for 20 characters of one alphabet."""

import random
import re
import string

_LETTERS = string.ascii_letters + string.digits
_ALPHABETS = {
    "a": _LETTERS,
    "b": _LETTERS + "+/",
    "u": _LETTERS + "-_",
    "h": "0123456789abcdef",
    "l": string.ascii_lowercase + string.digits,
    "c": string.ascii_uppercase + string.digits,
    "d": string.digits,
    "p": _LETTERS + "!#%^*",
}
_WORDS = ["Harbour", "Maple", "Falcon", "Winter", "Copper", "Lantern", "Otter", "Velvet"]

# Written before the rules were.
FIRST = r"""
The deploy used «AKIA{c16}» by mistake
aws_secret_access_key = «{b40}»
AWS_SESSION_TOKEN=«{b120}»
Clone with «ghp_{a36}».
The app's token («ghs_{a36}») lasts an hour
«github_pat_{a22}_{a59}»
CI uses «glpat-{u20}», which expires
Post as «xoxb-{d12}-{d13}-{a24}»
«xoxp-{d11}-{d12}-{d13}-{h32}»
Send to https://hooks.slack.com/services/«T{c8}/B{c10}/{a24}»
https://discord.com/api/webhooks/{d18}/«{u68}»
Maps needs «AIza{u35}»
«GOCSPX-{u28}» is the OAuth client's
«ya29.{u90}»
Stripe: «sk_live_{a24}»
«rk_live_{a40}»
Verify with «whsec_{a32}»
«sk-proj-{u74}T3BlbkFJ{u74}»
«sk-{a48}»
«sk-ant-api03-{u93}AA»
Mail goes out with «SG.{u22}.{u43}».
Twilio «SK{h32}»
mailgun key: «key-{h32}»
MAILCHIMP=«{h32}-us14»
//registry.npmjs.org/:_authToken=«npm_{a36}»
«pypi-AgEIcHlwaS5vcmc{u70}»
«hf_{a34}»
«dop_v1_{h64}»
«shpat_{h32}»
«dapi{h32}»
«dckr_pat_{u27}»
«hvs.{u95}»
«lin_api_{a40}»
«PMAK-{h24}-{h34}»
«glsa_{a32}_{h8}»
The bot is «{d10}:AA{u33}»
«eyJhbGciOiJIUzI1NiJ9.eyJ{u40}.{u43}»
{begin}RSA PRIVATE KEY-----\n«{b64}»\n{b64}\n-----END RSA PRIVATE KEY-----
{begin}OPENSSH PRIVATE KEY-----\n«{b70}»
«AGE-SECRET-KEY-1{c58}»
DB_PASSWORD=«{w0}»
export PGPASSWORD=«{a12}»
MYSQL_ROOT_PASSWORD: «{p14}»
set SMTP_PASS=«{w0}»
$env:API_TOKEN = "«{h32}»"
SECRET_KEY = '«{p50}»'
JWT_SECRET=«{l24}»
password: «{w0}»
"password": "«{p12}»"
{'passwd': '«{a10}»'}
spring.datasource.password=«{w0}»
const apiKey = "«{a32}»";
client_secret: «{u40}»
:password => '«{w0}»'
dbPassword := "«{p16}»"
<password>«{w0}»</password>
<add key="ApiKey" value="«{h32}»" />
ENV REDIS_PASSWORD «{a16}»
passphrase = "«maple otter {w0} velvet»"
ENCRYPTION_KEY=«{b43}=»
Server=db;Database=app;Uid=sa;Pwd=«{w0}»;
Data Source=.;User ID=sa;Password=«{p12}»;Encrypt=true
DefaultEndpointsProtocol=https;AccountName=x;AccountKey=«{b86}==»
Endpoint=sb://x.test/;SharedAccessKeyName=root;SharedAccessKey=«{b43}=»
host=db user=app password=«{l10}» sslmode=require
jdbc:mysql://db/app?user=app&password=«{a12}»
redis://:«{a16}»@cache:6379/0
postgres://app:«{w0}»@db/app
mongodb+srv://admin:«{a8}%40{a4}»@cluster.test/x
amqp://svc:«{l12}»@mq
https://«{h40}»@git.test/a/b.git
https://api.test/v1/items?api_key=«{h32}»&page=2
https://x.blob.test/c?sv=2022&sig=«{a43}%3D»
https://«{h32}»@o1.ingest.test/42
psql --password «{w0}»
deploy --token=«{a24}»
mysql -u root -p«{w0}» app
curl -u admin:«{w0}» https://x.test
curl --user 'ci:«{a20}»' https://x.test
docker login -u ci -p «{a14}» registry.test
sshpass -p '«{w0}»' ssh host
redis-cli -h cache -a «{a16}» ping
openssl rsa -passin pass:«{w0}»
keytool -storepass «{w0}» -list
Authorization: token «{h40}»
Authorization: Bearer «{u40}»
-H "Authorization: Basic «{b27}=»"
X-API-Key: «{h8}-{h4}-{h4}-{h4}-{h12}»
PRIVATE-TOKEN: «{a20}»
Cookie: sessionid=«{l32}»
CREATE USER app IDENTIFIED BY '«{w0}»';
ALTER ROLE app WITH PASSWORD '«{a12}»';
machine git.test login ci password «{a16}»
The staging password is «{w0}».
Log in with the password `«{w0}»`
資料庫密碼：«{w0}»
密码是«{a10}»，不要外传
金鑰為 «{h32}»
访问令牌: «{a24}»
口令=«{w0}»
"""

# Written after the rules were tuned on the first. They refused 88 before they were widened for these.
SECOND = r"""
Temporary id «ASIA{c16}» was in the log
aws configure set aws_secret_access_key «{b40}»
the secret half is «{b40}»
git remote set-url origin https://x-access-token:«ghs_{a36}»@git.test/a/b
GH_TOKEN=«gho_{a36}» gh pr list
Runner registered with «glrt-{u20}»
«xapp-1-A{c10}-{d13}-{h64}»
«sk-or-v1-{h64}»
«sk-ant-api03-{u40}»
Groq: «gsk_{a52}»
«xai-{a80}»
«r8_{a37}» for Replicate
«pplx-{a48}»
«sbp_{h40}» opens Supabase
«nfp_{a36}»
«tskey-auth-{a12}-{a32}»
«re_{a8}_{a24}» sends mail
«ntn_{d11}{a35}»
«secret_{a43}»
«figd_{u40}»
«ATATT3xFfGF0{u170}={c8}»
«sq0csp-{u43}»
«xkeysib-{h64}-{a16}»
«NRAK-{c27}»
«dp.st.prd.{a43}»
«pul-{h40}»
«rubygems_{h48}»
«sntryu_{h64}»
«{a14}.atlasv1.{a67}»
«LTAI{a20}» 是阿里雲的
«AKID{a32}»
Azure app secret «{a3}8Q~{u34}»
«M{a23}.{u6}.{u38}» logs the bot in
refresh with «1//0{u70}»
"private_key": "{begin}PRIVATE KEY-----\n«{b64}»\n-----END PRIVATE KEY-----\n"
{begin}PGP PRIVATE KEY BLOCK-----\n\n«{b64}»\n={b4}
{begin}EC PRIVATE KEY----- «{b64}» -----END EC PRIVATE KEY-----
docker run -e POSTGRES_PASSWORD=«{l14}» postgres
RABBITMQ_DEFAULT_PASS: «{w0}»
ADMIN_PWD=«{w0}»
DBPASS='«{p12}»'
DB_PASSWORD=«correcthorsebattery»
DB_PASSWORD_PROD=«{a14}»
SECRET_KEY_BASE=«{h64}»
APP_KEY=«base64:{b43}=»
DD_API_KEY=«{h32}»
TWILIO_AUTH_TOKEN=«{h32}»
HEROKU_API_KEY=«{h8}-{h4}-{h4}-{h4}-{h12}»
NEW_RELIC_LICENSE_KEY=«{h36}NRAL»
- name: DB_PASSWORD\n  value: «{w0}»
ansible_become_pass: «{w0}»
bindpw «{w0}»
requirepass «{a20}»
define('DB_PASSWORD', '«{p14}»');
conn = connect(user="app", password="«{w0}»")
ds.setPassword("«{w0}»");
password: str = "«{a12}»"
os.environ["API_TOKEN"] = "«{l30}»"
requests.get(url, auth=("ci", "«{w0}»"))
{"access_token":"«{u32}»","expires_in":3600}
"auth": "«{b30}==»"
client-key-data: «{b120}»
psk="«{w0}»"
**Password:** «{w0}»
| password | «{w0}» |
Driver={ODBC};Server=x;UID=sa;PWD={«{w0}»};
app:«{w0}»@tcp(db:3306)/app
sqlplus scott/«{w0}»@orcl
rediss://default:«{a32}»@cache.test:6380
mysql://root:«p@ss{a8}»@db/app
smtp://me%40x.test:«{l16}»@mail.test:587
ftp://deploy:«{w0}»@files.test
https://x.test/cb#access_token=«{a30}»
https://s3.test/o?X-Amz-Signature=«{h64}»
https://maps.test/api?key=«{h32}»
mysqldump --user=root --password=«{w0}» app
wget --http-password=«{w0}» https://x.test
curl -s -u "me@x.test:«{a24}»" https://x.test
curl -u «{h32}»: https://x.test
az login --service-principal -u app -p «{p20}»
kubectl create secret generic db --from-literal=password=«{w0}»
java -Djavax.net.ssl.keyStorePassword=«{w0}» -jar a.jar
htpasswd -b .htpasswd admin «{w0}»
echo «{w0}» | sudo -S apt update
vault login «s.{a24}»
tool --api-key «{l32}»
Proxy-Authorization: Basic «{b20}»
authorization: Bot «{u50}»
Ocp-Apim-Subscription-Key: «{h32}»
X-Auth-Token: «{l24}»
Set-Cookie: JSESSIONID=«{c32}»; HttpOnly
I changed the root password to «{w0}» yesterday
The password for the admin account is "«{w0}»"
login: admin / «{w0}»
Use the API key «{h32}» for staging
帳號 admin，密碼 «{w0}»
数据库密码为«{w0}»。
密钥：«{l32}»
預設密碼改成 «{w0}» 了
パスワード: «{w0}»
"""

# Written after the second, and likewise 88 at first.
THIRD = r"""
export GITHUB_TOKEN="«ghp_{a36}»"
«ghu_{a36}»
oauth2:«glpat-{a20}»@gitlab.test
«xoxa-2-{d12}-{a24}»
«sk_test_{a32}» worked locally
«sq0atp-{u22}»
«shpss_{h32}»
«EAAC{a120}»
«CCIPAT_{a22}_{h40}»
«bkua_{h40}»
«tvly-{a32}»
«pcsk_{a6}_{a60}»
«lsv2_pt_{h32}_{h10}»
«nvapi-{u64}»
«fo1_{u43}»
«pnu_{a36}»
«oy2{l43}» pushes to NuGet
«cio{a32}» publishes crates
«AC{h32}:{h32}»
«hvb.{u140}»
«glc_{b60}»
«dt0c01.{c24}.{c64}»
«HRKU-AA{u58}»
«phx_{a43}»
«sl.{u135}»
SENDGRID_API_KEY: «SG.{u22}.{u43}»
OPENAI_KEY «sk-{a32}»
MONGO_PASS="«{w0}»"
LDAP_BIND_PASSWORD = «{w0}»
SMTP_PASSWORD=«{l16}»
GRAFANA_ADMIN_PASSWORD=«s3cr3t»
SESSION_SECRET=«keyboardcatmouse»
WEBHOOK_SECRET=«{h20}»
SONAR_LOGIN=«{h40}»
CF_API_TOKEN=«{u40}»
MINIO_SECRET_KEY=«{a20}»
HMAC_SALT=«{a22}»
passwd=«{w0}»
pw: «{w0}»
pass = '«{w0}»'
Password = "«P@ssw0rd!»"
adminPassword: '«{p10}»'
db.password = «{a9}7»
password:«{w0}»
PASSWORD -> «{w0}»
secretAccessKey: '«{b40}»'
"refresh_token": "«{u50}»"
private_key = "«0x{h64}»"
<Password>«{p12}»</Password>
<property name="password" value="«{w0}»"/>
@Value("${db.password:«{w0}»}")
props.put("password", "«{w0}»");
ConvertTo-SecureString "«{w0}»" -AsPlainText
new NetworkCredential("svc", "«{w0}»")
smtp.login("me@x.test", "«{w0}»")
HTTPBasicAuth('ci', '«{w0}»')
Host=db;Username=app;Password=«{l9}»
sqlserver://db:1433;user=sa;password=«{w0}»;
postgresql+psycopg2://app:«{p12}»@db/x
http://proxyuser:«{w0}»@proxy:3128
ldap://cn=admin:«{a10}»@ldap.test
nats://«{a24}»@nats:4222
https://api.test/x?token=«{l20}»
https://x.test/?appid=«{h32}»
https://f.test/api/run?code=«{u54}==»
https://api.telegram.org/bot«{d10}:AA{u33}»/getMe
mongosh -u root -p «{w0}»
mysql -h db -uapp -p'«{p10}»'
sqlcmd -S . -U sa -P '«{w0}»'
helm install db --set auth.rootPassword=«{w0}»
terraform apply -var db_password=«{w0}»
gpg --passphrase «{w0}» -d a.gpg
vault kv put secret/db password="«{w0}»"
npm config set _authToken «{h8}-{h4}-{h4}-{h4}-{h12}»
twine upload -u __token__ -p «pypi-{u60}»
net use Z: //srv/share /user:bob «{w0}»
http -a bob:«{w0}» x.test
kubeadm join --token «{l6}.{l16}»
tool --client-secret «{a20}»
AUTH «{a20}»
Authorization: ApiKey «{b40}==»
Authorization: Token token=«{a20}»
Authorization: SSWS «00{u40}»
headers={"x-api-key": "«{a20}»"}
api-key: «{h32}»
X-Vault-Token: «hvs.{a24}»
Cookie: connect.sid=«s%3A{u32}.{a43}»
ALTER USER sa WITH PASSWORD = '«{w0}»'
GRANT ALL ON a.* TO b IDENTIFIED BY '«{a10}»'
the wifi password was «{w0}»
Use «{w0}» as the password
username bob and password «{w0}» work
root password (prod): «{w0}»
My token is «{h32}»
測試帳密：admin/«{w0}»
管理员密码是 «{w0}»
API 金鑰：«{a20}»
授权码：«{l16}»
連線密碼設為「«{w0}»」
签名密钥为«{h32}»
"""

# Other spellings of a label or a value. Each must be found, and found whole.
SPELLINGS = r"""
DB_PASSWORD=«{a2};{a9}»
DB_PASSWORD=«{w0},{a6}»
DB_PASSWORD=«{w0}'{a4}»
password: «{w0};{a6}»
DB_PASSWORD=«[{w0}»
DB_PASSWORD=«Tiger.Lily{d2}»
DB_PASSWORD='«otter velvet lantern maple»'
DB_PASSWORD=«Grün{w0}»
DB_PASSWORD=«ёлка{d5}»
password: "«Sömmer{d4}!»"
password: «blue-tiger-{d2}»
DB_PASSWORD ?= «{w0}»
process.env.DB_PASSWORD || '«{w0}»'
password = b"«{w0}»"
password: !!str «{w0}»
password: >-\n  «{w0}»
var password string = "«{w0}»"
let password: &str = "«{w0}»";
char password[] = "«{w0}»";
dbPasswordProd = "«{w0}»"
password.prod=«{w0}»
<password><![CDATA[«{w0}»]]></password>
Passwort: «{w0}»
contraseña: «{w0}»
mot de passe : «{w0}»
пароль: «{w0}»
db.test:5432:app:bob:«{w0}»
postgres://bob:«k{a5}/{a9}»@db.test/app
bob:«{w0}»@db.test:5432
curl -sSLu bob:«{w0}» https://x.test
http -a bob:«{w0}» x.test
7z a -p«{w0}» a.7z
net use Z: //srv/share /user:bob «{w0}»
lftp -u bob,«{w0}» x.test
ALTER USER bob WITH PASSWORD '«wintergarden»';
CREATE USER bob IDENTIFIED BY «{w0}»;
masterauth «{w0}»
Authorization: Basic «Ym9iOnRpZ2Vy»
Cookie: sid=«{a24}»
GITHUB_PAT=«{h40}»
DriverManager.getConnection(url, "bob", "«{w0}»")
smtp.login("bob", "«{w0}»")
variable "db_password" {\n  type    = string\n  default = "«{w0}»"\n}
set {\n  name  = "adminPassword"\n  value = "«{w0}»"\n}
const pw = process.env.DB_PASSWORD || "«{w0}»"
aws ssm put-parameter --name /db/password --value «{w0}»
aws secretsmanager create-secret --name db --secret-string «{w0}»
"""


def made_up(forms, seed):
    """Return each line of `forms` as a text and the secret in it."""
    chance = random.Random(seed)

    def drawn(found):
        if found[1] == "w":  # What a person thinks up.
            return f"{chance.choice(_WORDS)}{chance.randrange(10, 2030)}{chance.choice(['', '!', '#x'])}"
        return "".join(chance.choices(_ALPHABETS[found[1]], k=int(found[2])))

    lines = forms.strip().replace("{begin}", "-----BEGIN ").split("\n")
    marked = [re.sub(r"\{([a-z])(\d+)\}", drawn, line).replace("\\n", "\n") for line in lines]
    return [(re.sub("[«»]", "", line), re.search("«(.*)»", line)[1]) for line in marked]
