from tactful.app.cli import console

console()
