"""How commands name a document: by its path, or as FILE#PART if it is a message in a mailbox."""


def address_of(path: str, part: str) -> str:
    return f"{path}#{part}" if part else path
