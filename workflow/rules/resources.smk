# The memory and time that each rule asks for, and which rules stay on the submit host.


def declare_resources(each):
    pass
